import numpy as np
import pytest

from engine.taste.model import gaussians
from engine.taste.model.gaussians import SIZE

random = np.random.default_rng(0)


def covariances(count):
    roots = random.normal(0, 0.2, (count, SIZE, 2 * SIZE))
    return (roots @ roots.transpose(0, 2, 1)).T.astype(np.float32)


def test_a_batch_is_inverted_as_lapack_would():
    matrices = covariances(1500)
    np.testing.assert_allclose(gaussians.invert(matrices).T, np.linalg.inv(matrices.T), atol=1e-3)


def test_moments_give_the_mean_and_square_of_sampled_scores():
    means, spreads = random.normal(0, 0.5, (SIZE, 2)), covariances(2)
    member, item = (
        random.multivariate_normal(means[:, k], spreads[..., k], 200_000) for k in (0, 1)
    )
    scores = member[:, 0] + item[:, 0] + (member[:, 1:] * item[:, 1:]).sum(axis=1)
    own, other = gaussians.moments_of(means, spreads).T
    assert gaussians.expected_scores(own, other[None]) == pytest.approx(scores.mean(), abs=0.03)
    assert gaussians.expected_squares(own, other[None]) == pytest.approx(
        (scores**2).mean(), rel=0.02
    )
    errors = gaussians.squared_errors(own, other, 3 * other[: SIZE + 1], np.array(9))
    assert errors == pytest.approx(((3 - scores) ** 2).mean(), rel=0.02)
