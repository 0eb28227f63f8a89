from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ranker import arrays


@given(st.lists(st.integers(0, 5)), st.integers(1, 7))
def test_groups_have_their_places_in_order_however_they_fall_into_blocks(groups, block):
    with patch.object(arrays, "BLOCK", block):
        places = arrays.grouped(np.array(groups, np.uint8), 6)
    for group in range(6):
        assert places(group).tolist() == [at for at, own in enumerate(groups) if own == group]
