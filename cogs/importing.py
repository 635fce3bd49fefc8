from cogs.base import RingoCog


class Import(RingoCog):
    pass
