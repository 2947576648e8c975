import threading

import pytest
import torch

from core.tagger.threads import side_by_side


@pytest.fixture
def two_cores():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def test_each_batch_gets_one_core_and_other_threads_keep_theirs(two_cores):
    assert side_by_side(lambda n: (n, torch.get_num_threads()), range(9)) == [
        (n, 1) for n in range(9)
    ]
    counts = side_by_side(lambda _: torch.get_num_threads(), [0])
    later = threading.Thread(target=lambda: counts.append(torch.get_num_threads()))
    later.start()
    later.join()
    assert counts == [2, 2]
