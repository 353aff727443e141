"""Writes knot.obj, sword.obj and bird.obj beside this file."""

from math import cos, hypot, sin, tau
from pathlib import Path


def save(name, points, faces, uvs=()):
    lines = [f"v {x:.3f} {y:.3f} {z:.3f}" for x, y, z in points] + [f"vt {u} {v}" for u, v in uvs]
    corner = "{0}/{0}" if uvs else "{0}"
    lines += ["f " + " ".join(corner.format(index + 1) for index in face) for face in faces]
    Path(__file__).with_name(name).write_text("\n".join(lines) + "\n")


def skin(rings, sides):
    """Quads that join each ring of points to the next, and the last to the first."""
    at = lambda ring, side: ring % rings * sides + side % sides
    return [(at(r, s), at(r, s + 1), at(r + 1, s + 1), at(r + 1, s)) for r in range(rings) for s in range(sides)]


def cross(a, b):
    c = [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]
    return [part / hypot(*c) for part in c]


def knot(rings=90, sides=8, radius=0.12):
    """A tube round a trefoil."""
    path = lambda a: [(sin(a) + 2 * sin(2 * a)) / 3.4, (cos(a) - 2 * cos(2 * a)) / 3.4, -sin(3 * a) / 3.4]
    points = []
    for ring in range(rings):
        here, ahead = path(tau * ring / rings), path(tau * ring / rings + 1e-3)
        forward = [b - a for a, b in zip(here, ahead)]
        right = cross(forward, [0, 0, 1])
        up = cross(forward, right)
        for turn in (tau * side / sides for side in range(sides)):
            points.append([h + radius * (r * cos(turn) + u * sin(turn)) for h, r, u in zip(here, right, up)])
    save("knot.obj", points, skin(rings, sides))


def sword():
    """Diamond cross-sections up the y axis. The hilt has u = 0 and the blade u = 1."""
    hilt = [(-0.14, 0, 0), (-0.11, 0.03, 0.03), (-0.08, 0.016, 0.016), (0.08, 0.018, 0.018), (0.1, 0.13, 0.025)]
    blade = [(0.125, 0.036, 0.012), (0.88, 0.028, 0.01), (1, 0, 0)]
    sections = hilt + [(0.125, 0.13, 0.02)] + blade
    points = [point for y, x, z in sections for point in [(x, y, 0), (0, y, -z), (-x, y, 0), (0, y, z)]]
    uvs = [(int(index // 4 > len(hilt)), 0) for index in range(len(points))]
    save("sword.obj", points, skin(len(sections), 4)[:-4], uvs)


def bird():
    """Two swept wings in the xy plane and a keel, with the beak along y."""
    points = [(0, 0.2, 0), (0, -0.08, 0), (0.5, -0.15, 0), (-0.5, -0.15, 0), (0, 0.32, 0), (0, -0.36, 0), (0, 0.05, 0.13)]
    save("bird.obj", points, [(0, 1, 2), (0, 3, 1), (4, 5, 6)])


knot()
sword()
bird()
