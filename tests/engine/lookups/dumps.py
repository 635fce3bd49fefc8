"""ListenBrainz's statistics dump, laid out and served as the real one is."""

import io
import json
import tarfile

import zstandard

STAMP = "20260915-000003"
NAME = f"listenbrainz-statistics-dump-{STAMP}"
FOLDER = f"listenbrainz-dump-1000-{STAMP}-full"
ARCHIVE = f"dumps/{FOLDER}/{NAME}.tar.zst"


def line(number, played):
    rows = [
        {"listen_count": n, "artist_name": name, "artist_mbid": mbid} for name, mbid, n in played
    ]
    return json.dumps({"user_id": number, "data": rows, "count": len(rows)}).encode() + b"\n"


def dump(listeners, file="artists_all_time.jsonl"):
    """Each listener is a list of (name, id or None, plays), or else the bytes of a line."""
    lines = (one if isinstance(one, bytes) else line(n, one) for n, one in enumerate(listeners, 1))
    files = {
        "SCHEMA_SEQUENCE": b"8",
        "COPYING": b"CC0",
        f"lbdump/statistics/{file}": b"".join(lines),
        "lbdump/statistics/recordings_all_time.jsonl": b"never read",
    }
    packed = io.BytesIO()
    with (
        zstandard.ZstdCompressor().stream_writer(packed, closefd=False) as writer,
        tarfile.open(fileobj=writer, mode="w|") as archive,
    ):
        for name, data in files.items():
            member = tarfile.TarInfo(f"{NAME}/{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def publish(services, archive):
    """Between an older folder, and a newer one that does not have its statistics yet."""
    older, newer = (f"listenbrainz-dump-{n}-20260901-000003-full" for n in (999, 1001))
    services.files |= {
        "dumps/": _index(f"{older}/", f"{FOLDER}/", f"{newer}/"),
        f"dumps/{older}/": _index("listenbrainz-statistics-dump-20260901-000003.tar.zst"),
        f"dumps/{newer}/": _index("listenbrainz-public-dump-20261001-000003.tar.zst"),
        f"dumps/{FOLDER}/": _index(f"{NAME}.tar.zst", f"{NAME}.tar.zst.md5"),
        ARCHIVE: archive,
    }


def _index(*names):
    return "\n".join(f'<a href="{name}">{name[:47]}..&gt;</a>' for name in names).encode()
