#!/usr/bin/env python3
"""Makes the benchmark workloads that docs/benchmarks.md describes, as .fvecs files.

Usage: workloads.py DATA OUT [FASHION_MNIST_FOLDER]
"""
import gzip
import pathlib
import sys

import numpy
import PIL.Image

SIDE = 8


def save(folder, name, **parts):
    for part, matrix in parts.items():
        count, dimension = matrix.shape
        records = numpy.empty(count, [("dimension", "<i4"), ("values", "<f4", dimension)])
        records["dimension"], records["values"] = dimension, matrix
        records.tofile(folder / f"{name}_{part}.fvecs")


def luma(path):
    with PIL.Image.open(path) as picture:
        return numpy.array(picture.convert("L"), numpy.float32)


def cut(picture, top, left):
    return picture[top : top + SIDE, left : left + SIDE].flatten()


def every_tile(pictures):
    return numpy.array(
        [
            cut(picture, top, left)
            for picture in pictures
            for top in range(0, picture.shape[0] - SIDE + 1, SIDE)
            for left in range(0, picture.shape[1] - SIDE + 1, SIDE)
        ]
    )


def anywhere(pictures, count, draw):
    chosen = (pictures[draw(len(pictures))] for _ in range(count))
    return numpy.array([cut(one, *(draw(size - SIDE + 1) for size in one.shape)) for one in chosen])


def main(data, out, fashion=None):
    out.mkdir(parents=True, exist_ok=True)
    draw = numpy.random.default_rng(1).integers

    seen, unseen = [], []
    for path in sorted(data.glob("images/kodim*.png")):
        photo = luma(path)
        for strip in numpy.split(photo, len(photo) // 128):
            seen.append(strip[:96])
            unseen.append(strip[96:])
    save(out, "patch", train=anywhere(seen, 200_000, draw), test=every_tile(unseen))

    camera = [luma(data / "images/camera.png")]
    save(out, "camera", train=anywhere(camera, 125_000, draw) / 255, test=every_tile(camera) / 255)

    record = [("dimension", "<i4"), ("values", "u1", 128)]
    descriptors = numpy.fromfile(data / "vectors/sift_kodak24.bvecs", record)["values"]
    save(out, "sift", train=descriptors[5000:], test=descriptors[:5000])

    leads = numpy.loadtxt(data / "sensors/ecg_mitbih_100.csv", delimiter=",", skiprows=1)
    starts = {"train": range(0, 519_968, 4), "test": range(520_000, len(leads) - 31, 32)}
    save(
        out,
        "ecg",
        **{
            part: numpy.array([leads[start : start + 32].flatten() for start in each])
            for part, each in starts.items()
        },
    )

    if fashion:
        save(
            out,
            "fashion",
            **{
                part: numpy.frombuffer(
                    gzip.decompress((fashion / f"{prefix}-images-idx3-ubyte.gz").read_bytes()),
                    numpy.uint8,
                    offset=16,
                ).reshape(-1, 784)
                for part, prefix in (("train", "train"), ("test", "t10k"))
            },
        )


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*map(pathlib.Path, sys.argv[1:]))
