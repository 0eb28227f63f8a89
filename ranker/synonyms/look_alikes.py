"""Words that are spelt much alike, of which neither can be trusted to be a slip for the other."""

from ranker.synonyms.features.batch import Features
from ranker.synonyms.sparse import Values

# Sellers slip too, but seldom the same way in this many titles.
MIN_TITLES = 3
# Two edits reach many other words, so they must keep this much of the consonants' sound.
MIN_SOUND = 0.8


def look_alikes(of: Features) -> Values:
    """Spellings that sound the same, such as grey and gray, are never among them."""
    close = (of["literal.scripts"] == 0) & (of["literal.edits"] <= 2) & (of["literal.consonants"] < 1)
    close &= (of["literal.same"] == 0) & (of["literal.contained"] == 0) & (of["literal.initials"] == 0)
    both_sold = (of["title.least_count"] >= MIN_TITLES) & (of["difference.least_real_word"] > 0)
    # Where the ends differ, one of the edits may be a plural's.
    far = (of["literal.edits"] == 2) & (of["literal.same_end"] > 0) & (of["literal.consonants"] < MIN_SOUND)
    alike: Values = close & (both_sold | (far & (of["difference.most_real_word"] > 0)))
    return alike
