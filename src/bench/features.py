#!/usr/bin/env python3
"""Times each feature through the library, the command line and a topic, on 5 and 2,000,000 rows.

Prints Markdown rows of seconds. See docs/benchmarks.md.
"""
import argparse
import pathlib
import re
import socket
import subprocess
import tempfile
import time

import numpy

HOME = pathlib.Path(__file__).resolve().parents[2]
SIZES = (5, 2_000_000)

# The input, the flags for learning, and those for coding.
FEATURES = {
    "default": ("npy", "", "--beam=1"),
    "beam": ("npy", "", "--beam=5"),
    "bytes": ("npy", "", "--beam=1 --bytes=4"),
    "max-error": ("npy", "", "--beam=1 --max-error=2000"),
    "mozer": ("npy", "--preset=mozer", "--beam=1"),
    "cosine": ("npy", "--learner=cosine", "--beam=1"),
    "som": ("npy", "--learner=som", "--beam=1"),
    "counterprop": ("npy", "--learner=counterprop", "--beam=1"),
    "fields": ("csv", "", "--beam=1"),
    "window": ("csv", "--window=4", "--beam=1"),
    "anomalies": ("csv", "--anomalies=true", "--beam=1"),
    "art": ("csv", "--learner=art", "--beam=1"),
}
FILE_COMMANDS = (
    "decode {n}.codes --out out.npy",
    "decode {n}.codes --out out.csv",
    "eval {n}.model {n}.npy --beam 1",
    "search {n}.codes --queries 5.npy",
    "inspect {n}.model --data {n}.npy",
)
TOPIC_COMMANDS = (
    "tail codes --existing",
    "tail codes --existing --decode --json",
    "control publish",
    "export --out out.model",
)


def write_inputs(pictures, table, folder):
    """Random 8 x 8 patches of 28 x 28 pictures, and a table's rows over and over."""
    grey = numpy.fromfile(pictures, "<f4").reshape(-1, 785)[:, 1:].reshape(-1, 28, 28)
    windows = numpy.lib.stride_tricks.sliding_window_view(grey, (8, 8), (1, 2))
    places = numpy.random.default_rng(1).integers(0, windows.shape[:3], (max(SIZES), 3))
    patches = windows[tuple(places.T)].reshape(-1, 64) + 1  # Zeros would have no direction.
    header, *rows = table.read_text().splitlines()
    for size in SIZES:
        numpy.save(folder / f"{size}.npy", patches[:size])
        lines = [header, *(rows[i % len(rows)] for i in range(size))]
        (folder / f"{size}.csv").write_text("\n".join(lines) + "\n")


def row(*cells):
    print(
        "|", " | ".join(f"{c:.2f}" if isinstance(c, float) else c for c in cells), "|", flush=True
    )


class Bench:
    def __init__(self, folder):
        self.folder = folder
        self.models = {}

    def run(self, *command, output=subprocess.PIPE):
        done = subprocess.run(command, cwd=self.folder, stdout=output, stderr=subprocess.PIPE)
        if done.returncode:
            raise SystemExit(done.stderr.decode())
        return done.stdout

    def seconds(self, words):
        start = time.perf_counter()
        self.run(HOME / "bin/stagewise", *words.split(), output=subprocess.DEVNULL)
        return time.perf_counter() - start

    def library(self, file, flags):
        path = f"{HOME}/target/stagewise.jar:{HOME}/target/lib/*"
        java = ("java", "--add-modules=jdk.incubator.vector", "-cp", path)
        return float(self.run(*java, HOME / "src/bench/Library.java", file, *flags.split()))

    def train(self, file, flags):
        """The model's file and the seconds; features that differ only in coding share both."""
        if (file, flags) not in self.models:
            model = f"m{len(self.models)}.model"
            self.models[file, flags] = model, self.seconds(f"train {file} --out {model} {flags}")
        return self.models[file, flags]

    def topic(self, file, flags):
        """The seconds that all events would take at the rate of their second half."""
        words = f"bench-kafka {file} --events {max(SIZES)} {flags}".split()
        report = self.run(HOME / "bin/stagewise", *words).decode()
        return max(SIZES) / float(re.search(r"service +([\d,]+)", report)[1].replace(",", ""))

    def feature(self, name):
        ending, learning, coding = FEATURES[name]
        files = [f"{size}.{ending}" for size in SIZES]
        library = [self.library(file, f"{learning} {coding}") for file in files]
        models, training = zip(*(self.train(file, learning) for file in files[::-1]))
        encoding = [self.seconds(f"encode {models[0]} {f} --out out.codes {coding}") for f in files]
        topic = self.topic(files[-1], f"{learning} {coding}")
        row(name, *library, *training[::-1], *encoding, topic)

    def commands(self):
        for size in SIZES:
            model, _ = self.train(f"{size}.npy", "")
            (self.folder / f"{size}.model").write_bytes((self.folder / model).read_bytes())
            self.seconds(f"encode {model} {size}.npy --out {size}.codes --beam 1")
        for command in FILE_COMMANDS:
            row(command.format(n="N"), *(self.seconds(command.format(n=size)) for size in SIZES))
        for name, times in zip(
            ("run", "produce", "produce, until all is coded", *TOPIC_COMMANDS),
            zip(*map(self.service, SIZES)),
        ):
            row(name, *times)

    def service(self, size):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        words = f"run --data-dir data{size} --port {port} --http-port 0 --warm-up 1".split()
        server = f"--bootstrap-server 127.0.0.1:{port}"
        start = time.perf_counter()
        with subprocess.Popen(
            [HOME / "bin/stagewise", *words], cwd=self.folder, stderr=subprocess.PIPE, text=True
        ) as service:
            try:
                next(line for line in service.stderr if "is running" in line)
                times = [time.perf_counter() - start]
                start = time.perf_counter()
                times.append(self.seconds(f"produce {size}.npy {server}"))
                self.seconds(f"tail codes --from-beginning --max-records {size} {server}")
                times.append(time.perf_counter() - start)
                return times + [self.seconds(f"{command} {server}") for command in TOPIC_COMMANDS]
            finally:
                service.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=pathlib.Path, help="fashion_train.fvecs from workloads.py")
    parser.add_argument("table", type=pathlib.Path, help="a CSV file of sensor readings")
    parser.add_argument("--only", nargs="+", choices=[*FEATURES, "commands"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(pathlib.Path(folder))
        write_inputs(options.pictures, options.table, bench.folder)
        bench.seconds("--version")  # Builds, if it must.
        row("Feature", "Library: 5", "all", "train: 5", "all", "encode: 5", "all", "Topic: all")
        for name in options.only or [*FEATURES, "commands"]:
            bench.commands() if name == "commands" else bench.feature(name)


if __name__ == "__main__":
    main()
