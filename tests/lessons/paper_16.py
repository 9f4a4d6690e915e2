"""The problems of lesson 16, solved again from each printed statement `s`."""

from sklearn.neighbors import NearestNeighbors


def neighbors_vote(s):
    search = NearestNeighbors(n_neighbors=4).fit(s.table.astype(float))
    (distances,), (rows,) = search.kneighbors([s.vector("q").astype(float)])
    assert len(set(distances)) == 4
    return [distances[0], sorted(s.rows[i][-1] for i in rows[:3])[1]]
