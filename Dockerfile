FROM python:3.11-slim

COPY . /src
RUN pip install --no-cache-dir /src \
    && rm -r /src \
    && useradd --uid 1000 --create-home ringo \
    && install -d -o ringo -g ringo -m 700 /var/lib/ringo

USER ringo
# This makes the volume the default data folder, so an empty RINGO_DATA cannot lead outside it.
ENV XDG_DATA_HOME=/var/lib
WORKDIR /var/lib/ringo
VOLUME /var/lib/ringo

ENTRYPOINT ["ringo"]
CMD ["run"]
