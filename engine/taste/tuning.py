"""Every number that shapes a prediction or a ranking. None depends on the data set.

A "doubt" is a count of imaginary observations that hold an estimate near its usual value.
Scores and variances are standardised unless a comment says otherwise.
"""

from typing import Final

# No figure about other people is given when fewer than this many stand behind it.
CROWD: Final = 3


class Fitting:
    """The variational fit of biases and taste vectors."""

    TASTES = 10
    # The more ratings there are, the sooner the fit settles.
    SWEEPS, SWEEPS_WHEN_LARGE, QUICK_SWEEPS = 20, 14, 6
    LARGE = 500_000  # ratings
    # A quick fit samples members down to about this many ratings.
    QUICK_RATINGS = 500_000
    # The priors' spread is held for this share of the sweeps. Learnt while the vectors are still
    # random, it would shrink real tastes away.
    WARM_UP = 0.3
    # Of scores, as shares of the scale.
    USUAL_MEAN, USUAL_DEVIATION = 0.66, 0.2
    SCALE_DOUBT, NOISE_DOUBT = 5, 30
    USUAL_NOISE, LEAST_NOISE = 0.7, 0.05
    MEMBER_NOISE_DOUBT, ITEM_NOISE_DOUBT = 60, 100
    # An item with this many raters is half known, as far as its relatives lean on it.
    FAMILY_DOUBT = 5
    # How far an album starts toward its artist's other albums.
    SIBLING_PULL = 0.7
    # How far an album that the fit did not see starts toward its artist.
    ARTIST_PULL = 0.5
    # One rating noticeably moves an item with fewer raters than this, so it is solved again.
    FEW_RATERS = 20
    # A member is solved again for others' sake once this share of their ratings has changed.
    NOTABLE_CHANGE = 0.05


class Outsized:
    """Members with far more ratings than is usual in their community."""

    # The limit is this many times the median member's ratings, or that share of a community of
    # median members if it is more. Those who have barely begun do not count toward the median.
    TIMES_USUAL, OF_COMMUNITY = 3, 0.1
    FEWEST_COUNTED, LEAST_USUAL = 5, 15
    # Their say in the scale, the noise and the priors, as a share of the limit.
    SHARE = 0.33
    # One of their scores counts as this much of an ordinary one at most. A library touches most
    # items at once, so whatever is peculiar to its owner does not average out.
    CEILING = 0.25
    # Before any evidence: they agree with others, take sides, score by lot, or score in reverse.
    # Believing junk costs more than doubting an honest library does, so these lean to doubt.
    CHANCES = (0.2, 0.03, 0.72, 0.05)
    # With less credence than this, a member does not link the items that they rated.
    DOUBTED = 0.1
    # Between two members: what is usual, with its doubt and its bounds, and when they take sides.
    USUAL_CORRELATION, PAIRS_DOUBT, CORRELATIONS = 0.2, 200, (0.15, 0.4)
    SIDES_CORRELATION = 0.3
    MOST_COMPARED, MOST_PAIRS = 2000, 100_000
    # Scores whose deviation is under this share of the scale say little about any one item.
    LEAST_SPREAD = 0.1
    # People seldom spread their scores as widely as dice do. Between these deviations, the log
    # odds of scoring by lot rise by this much.
    WIDE_SPREADS, WIDE_ODDS = (0.23, 0.28), 3
    # In popularity a library counts as this many ratings at most, and a doubted one for less.
    FULL_REACH, LEAST_REACH, FAINT_REACH = 2000, 0.05, 0.1
    # Of the items that one member alone has rated, a fit takes this many. They weigh on the
    # priors no more than this share of the items that others have rated too.
    MOST_LONE, LONE_SHARE = 3000, 0.1
    # A member's taste rests on at most this many ratings, of the items with most raters.
    MOST_OWN = 5000


class Privacy:
    """Forecasts that rest only on the scores that a viewer may use."""

    # A member's taste, as it bears on others' forecasts, moves only after this many changes.
    CHANGES_AT_ONCE = 4
    # Solved again beside an item: albums of its artist, and the viewer's own closest ratings.
    MOST_ALBUMS, MOST_OWN = 40, 100
    # Rounds in which an artist and their albums lean on each other.
    FAMILY_ROUNDS = 6


class Features:
    """What is known of a member or an item before looking at any score."""

    PATTERNS, SPARE_PATTERNS = 64, 8
    # Patterns stand out more clearly in a large matrix, where each step also costs more.
    STEPS, STEPS_WHEN_LARGE = 4, 3
    POPULARITY_DAMPING = 0.42
    MOST_GENRES = 48
    # Who rated what counts for half with this many people. Among fewer it mostly names them.
    HALF_TRUSTED_PEOPLE = 20
    # Features come in bands, and the fit learns how far to trust each: the constant, the count,
    # the strong, middling and faint patterns of choice, the genres, and the atlas's traits.
    BAND_STARTS = (1, 2, 10, 26)


class Priors:
    """What is expected of a member or an item until the community shows otherwise."""

    # The bias, then the tastes. One or two are expected to stand out: with equal variances the
    # fit would take a small server that splits into camps for mere noise.
    VARIANCES = (0.18, 0.3, 0.12, *[0.07] * (Fitting.TASTES - 2))
    VARIANCE_DOUBT = 15
    # No taste has less room than this during the warm-up.
    WARM_VARIANCE = 0.15
    # By band of features. The count is trusted least.
    RIDGES = (150, 300, 25, 25, 25, 30, 150)
    # What each of the atlas's traits adds to an item's bias.
    TRAITS = (0.35, 0.3, 0.15, 0.0)
    RIDGE_DOUBT = 8


class Forecasting:
    """From the fitted model to a score, a range and a confidence."""

    ENOUGH_RATINGS = 5  # for a forecast to be personal
    # Predictive variance, as a multiple of the community's noise, that bounds each confidence.
    HIGH_BELOW, LOW_ABOVE = 0.92, 1.35
    # Variance between unknown tastes is counted this many times too often (see `Model`).
    OVERCOUNT = 2
    # How much of a member's unusually wide or narrow use of the scale carries over.
    STRETCH = 0.17
    # Of a member's ratings, about one in this many is held out at a time.
    FOLDS = 10
    # With more raters than this, one member's score leaves no trace worth removing from an item.
    MANY_RATERS = 300
    # A rating that moves a forecast by less than this is not named as a reason.
    LEAST_INFLUENCE = 0.005


class RelatedItems:
    """The correction by a member's own surprises at related items."""

    DOUBT = 0.1
    # The correlation between one member's surprises at two such items, until a fit measures it.
    SAME_ARTIST, SAME_GENRES, CORRELATION_DOUBT = 0.5, 0.4, 8
    MOST_MEASURED = 100_000  # ratings
    # The fit has absorbed part of what is measured, so it is raised by this factor, within bounds.
    GAIN, CORRELATIONS = 1.5, (0.03, 0.75)
    SHRINK = 5
    BROAD, SHARP = 0.7, 90
    # Shared raters are counted among this many of the most active members, which bounds memory.
    MOST_RATERS = 4096


class Neighbors:
    """Constrained Pearson, and the correction by neighbours' surprises."""

    THRESHOLD = 0.6
    RELAXED_THRESHOLDS = (THRESHOLD, 0.45, 0.3, 0.15)
    ENOUGH = 10
    LEAST_COMMON = 3
    DISCOUNT = 25
    CORRECTION_THRESHOLD, CORRECTION_DOUBT = 0.5, 10.0
    MOST_CORRECTORS = 128


class Published:
    """The methods of 1994 and 1995."""

    MSD_THRESHOLD = 2.0  # on the thesis's scale, whose span is 6
    PEARSON_THRESHOLD = 0.35
    FEWEST_COMMON_RATERS = 6
    BELLCORE_SAMPLE, BELLCORE_ADVISERS, BELLCORE_RIDGE = 500, 30, 60.0
    # For ranking, a score is shrunk toward the usual by this much neighbours' weight.
    DOUBT = 1.0


class Stats:
    """The correlations in a member's statistics."""

    LEAST_RATINGS = 8
    MOST_HELD_OUT, MOST_COMPARED = 200, 300


class Linking:
    """Who knows this also knows that."""

    RIDGE = 170
    # The most items or people over which EASE is solved: cheaply, and at all.
    CHEAP_SIDE, LARGEST_SIDE = 2500, 4000
    KEPT_LINKS = 100


class Knowing:
    """What the atlas says goes with what."""

    # This far down a scene or a list of links, a name counts half as much as the first.
    HALF_PLACE = 8
    # An artist is of a place or an era if this share of their scenes is.
    BELONGING = 0.4
    LOVERS_DOUBT = 0.5
    USUAL_ACCLAIM = 3.8
    # The range of fame at each depth.
    DEPTHS: Final = {"well known": (0.25, 2), "deeper": (0.08, 0.25), "obscure": (0, 0.08)}
    # The map: its size, the steps that find it, and the weights in the lists that it is drawn from.
    DIMENSIONS, STEPS = 48, 6
    SCENE_WEIGHT, OWN_WEIGHT, DAMPING = 0.6, 1.5, 0.3
    LEAST_CLOSENESS = 0.3
    # The powers of someone's weight in scenes, and of their number of albums, in their standing.
    BY_SCENES, BY_ALBUMS = 0.12, 0.42
    # How much their mean place in those scenes adds, where it is above the usual.
    BY_PLACE, USUAL_PROMINENCE = 1.4, 0.8


class Drawing:
    """From what a member loves, through the atlas, to the chance that they love something else."""

    # Their likes are scaled to this total. A dislike weighs this much of a like.
    TOTAL, DISLIKE = 10, 0.5
    MOST_SOURCES, STEPPING_STONES, CANDIDATES = 150, 150, 400
    # The weight of each path, where a link from a liked artist has 1.
    BACKWARD, FOLLOWERS_DOUBT = 6, 4
    SCENES, UNLINKED_SCENES, ONWARD_SCENES = 0.16, 0.4, 1.2
    SECOND_LINKS, SECOND_SCENES, BY_GENRE = 2.7, 0.9, 0.12
    # The power of each factor in the chance.
    REACH, NEARNESS, ERA, FAME = 0.6, 1.1, 0.85, 0.3
    TOO_FAMOUS, LATER, REGARD, LIKE_REGARD = 0.25, 2.0, 0.05, 0.5
    LEAST_FAME, ERA_YEARS = 0.02, 8
    # The power of standing is 1 for likes of this fame, and rises so much with its logarithm.
    USUAL_FAME, LIKE_STANDING = 0.33, 0.35
    SHARPNESS = 2


class Leaning:
    """The correction by where a member's surprises lie in the atlas."""

    # The spread expected of the weight of each kind of feature, beside a noise of 1.
    POSITION, TRAITS, AGE = 0.35, 0.12, 0.1
    # The fit has absorbed part of each surprise.
    GAIN = 1.2


class Explaining:
    """Reasons, and how strong a match is."""

    LEAST_WARMTH = 0.3
    FAMOUS, ACCLAIMED = 0.25, 4
    # The share of the scale by which an average passes neutral before it is called liked.
    CLEARLY_FELT = 0.125
    # A link to something liked counts 1. So much do a shared scene and neighbours' backing.
    SCENE_TIE, BACKING = 0.4, 2
    GOOD, STRONG, USUAL_LIKES = 1.6, 3, 10
    # With fewer likes than usual, what a match needs falls by these powers of their number.
    FEW_LIKES_GOOD, FEW_LIKES_STRONG = 0.75, 0.4
    # The power of a famous name's fame, in its support for a good match.
    SAFE_BET = 0.3


class Interests:
    """How attention is shared between company, genres, artists and renown."""

    # The atlas's guess at fame counts for as much as this many people's ratings.
    FAME_PEOPLE = 40
    # With this many people, what they rated together is trusted as much as genres and renown are.
    TRUSTED_PEOPLE = 10
    # How much less a hated item leads on than a liked one.
    TILT = 0.7
    # Where it has all that a member likes, the atlas is worth this many more people.
    ATLAS_PEOPLE = 50
    # How far the company of a few people is held to what the atlas finds suitable.
    SUITABILITY = 2
    # Company loses say once it suits less than this share of what the atlas's own picks do.
    LEAST_SUITING = 0.5
    ATLAS_SHARE, GENRE_SHARE, ARTIST_SHARE = 0.95, 0.8, 0.15
    # The warmth of what a member knows or plays, but has not rated.
    KNOWN = 0.2
    # Once this share of all ratings came after the fit, they are worth a look of their own.
    NOTABLE_NEWS = 0.02


class Picking:
    """Lists of suggestions and warnings."""

    SHORTLIST, SHORTLIST_TO_AVOID, GROUP_SHORTLIST = 100, 500, 200
    # Asking for a kind of thing shows a liking that the forecast lacks. A pick may then fall this
    # share of the scale below neutral.
    LEEWAY = 1 / 12
    # No more than this many items are taken to be like any one.
    RESEMBLING = 500
    # Of eight albums: by one artist, and by artists whom the member has rated.
    MOST_BY_ONE_ARTIST, MOST_FAMILIAR = 2, 2
    # A choice takes this share from the merit of one in the same spot on the map, and leaves this
    # share to another album by its artist.
    SAME_TASTE, SAME_ARTIST = 0.04, 0.5
    # A pick serves the likes that lie this close. After the first few turns, one gains by the share
    # of likes, beyond the least that makes a taste, which it would be the first to serve.
    SERVES, FREE_TURNS, LEAST_TASTE, COVERING = 0.4, 4, 0.15, 10_000
    # For a warning, interest counts only by this root.
    WARNING_DOUBT = 4
    # Scales what close neighbours love against the atlas's first choice.
    ENDORSEMENT = 0.5
    # Places for lesser names, where the likes' mean closeness to each other is this high.
    DEEP_CUTS, ONE_TASTE = 3, 0.5
    # Places kept for what close neighbours love and few know.
    MOST_RARITIES, CLOSE_IN_COMMON, RARE_FAME = 2, 5, 0.25
    RARITIES_AMONG = 150  # raters, at most
    # All that a close neighbour loves suits at least as well as this share of it does.
    VOUCHING = 1 / 3
    # Neighbours are named as the reason once they move a score this far.
    NOTABLE_BACKING = 0.03
    # Interest is worked out for a few parties rather than each member of a group. One would not
    # do, since nothing that a party has rated interests it.
    PARTIES = 5


class Asking:
    """The interview, and the chance that a member knows an item."""

    SHORTLIST = 300
    # Fame counts for fewer people than it does in picks, so that members meet on the same items.
    FAME_PEOPLE = 10
    # A member's shortlist serves until their answers have grown by this share, or for this many.
    NOTABLE_ANSWERS, POOL_TURNS = 0.15, 20
    # Past the opening questions, one in eight goes to a little-rated item, to cover the catalogue.
    OPENING, COVER_EVERY = 20, 8
    SAME_GENRE_AGAIN, SAME_TASTE_AGAIN = 0.85, 0.4
    # How likely an item outside the genres that the member picked is to be known, in proportion.
    OTHER_GENRES = 0.4
    # Among ticked names, a question's worth falls by this power of its number of raters.
    COMMONPLACE, RATERS_DOUBT = 0.5, 5
    # The highest chance of knowing an item that the member has not said they know.
    UNTICKED = 0.9
    # Turns an item's share of the member's interest into an added chance that they know it.
    INTEREST_TO_CHANCE = 6
    BEST_KNOWN, MOST_PEOPLE, MOST_ANSWERS = 600, 4000, 100
    # With this many people, who knows what is trusted as much as genres are.
    TRUSTED_PEOPLE = 30
    # The correlation assumed between knowing two items of the same genres or taste, and any two.
    SAME_GENRES, SAME_TASTE, ANY_TWO = 0.3, 0.25, 0.05


class Blocs:
    """Members who are not established, and who push one item the same way."""

    # A vote is a score beyond these shares of the scale. Merely good scores are too common to
    # bound: counting the top quarter cost small servers up to 0.002 of RMSE.
    TOP, BOTTOM = 0.9, 0.25
    # The evidence that establishes a member: three items that are each about three times as well
    # known as the average one. Asking for more leaves too much of a sparse community in doubt.
    ESTABLISHED = 3
    # The usual rating earns at least this much. Otherwise nobody would be established where all
    # items are about equally well known, as when everyone rates the same list.
    USUAL_EVIDENCE = 0.3
    # So do three names that the atlas links together, beyond this share of all that are rated.
    # Of 500 artists drawn by lot, 3% are linked to another.
    LINKED_BY_LOT = 0.1
    # Members are judged in this many folds, each by the ratings of all the others.
    FOLDS = 32
    # Any bloc is allowed this many voices, or this many times the root of the number of members
    # who are not established, among whom honest blocs form by chance.
    LEAST_ALLOWED, ALLOWED_BY_ROOT = 3.5, 0.5
    # It is also allowed as many such votes as an item with its other raters usually gets, and this
    # much for each established member who votes with it.
    BY_BACKER = 0.3
    # A member's say falls by a power of their bloc's excess. Strangers soon count for nothing.
    # Friends may be an honest circle, so between them they keep their whole allowance.
    STRANGERS_POWER, FRIENDS_POWER = 5, 1
    # The other items that each have in common with most of their bloc, and how many are most.
    STRANGERS_ITEMS, FRIENDS_ITEMS, MOST = 1, 3, 0.6
    # What is usual is measured with no member weighing more than this quantile of them does.
    LARGEST_USUAL = 0.9
    # With less say than this, a member has no part in the patterns of who rated what.
    FAINT = 0.3
    # With less than this, they inform nobody and are left out of the tallies. That is hard on
    # an honest member, so it takes a bloc of eight strangers or more.
    SET_ASIDE = 0.02
    # It also takes this many members who count in full. Among fewer, honest people have too
    # little in common to be told from strangers.
    FEWEST_TO_SET_ASIDE = 100
