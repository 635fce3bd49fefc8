from cogs.base import RingoCog


class Export(RingoCog):
    pass
