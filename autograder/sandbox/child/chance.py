"""Makes unseeded chance come out the same in every run, so that the same work gets the same mark.

Whatever would take its seed from the operating system takes it from a *label* instead: the source of the
running cell, or the name of the function being checked. What the student has seeded is left alone.
A real kernel runs this file too, so it imports nothing of ours.
"""

from __future__ import annotations

import functools
import hashlib
import itertools
import os
import random
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

# The upper bits of each seed that is made here, by which it is told from a student's.
_STAMP = 0x5EED_C0DE_5EED_C0DE
_SEED_BITS = 128
_MT_WORDS = 624  # in the state of a Mersenne Twister


class Chance:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._label = ""
        self._seeds_given: dict[str, Iterator[int]] = defaultdict(itertools.count)
        self._cells_run: dict[str, Iterator[int]] = defaultdict(itertools.count)
        self._label_of_fork = ""
        self._python_is_ours = True
        self._numpy_bits: Any = None  # NumPy's global generator is ours while it draws from these
        self._take_over_python()
        try:
            import numpy.random
        except ImportError:  # another kernel's environment may lack it
            self._numpy: Any = None
        else:
            self._numpy = numpy.random
            self._take_over_numpy()
        os.register_at_fork(before=self._before_fork, after_in_child=self._in_fork)
        shell.events.register("pre_run_cell", self._before_cell)

    def before_call(self, function: str) -> None:
        """A function also meets the notebook's unseeded generators afresh, however much they were used."""
        self._restart(f"call {function}")
        for name, value in list(self._shell.user_ns.items()):
            if type(value) is self._numpy.Generator and _is_stamped(value.bit_generator):
                bits = value.bit_generator
                bits.state = type(bits)(_seed(self._label, "variable", name)).state

    def saved(self) -> Callable[[], None]:
        """A function that undoes what forking does to `random`, for a fork that goes on in our place."""
        state, is_ours = random.getstate(), self._python_is_ours

        def restore() -> None:
            random.setstate(state)
            self._python_is_ours = is_ours

        return restore

    def _before_cell(self, cell: Any) -> None:
        source = hashlib.sha256(ascii(cell.raw_cell).encode()).hexdigest()
        self._restart(f"cell {source} {next(self._cells_run[source])}")

    def _restart(self, label: str) -> None:
        self._label = label
        self._seeds_given.clear()
        if self._python_is_ours:
            self._seed_python(_seed(label, "random"))
        if self._numpy and self._numpy_is_ours():
            self._seed_numpy(_seed(label, "numpy"))

    def _fresh_seed(self, bits: int = _SEED_BITS) -> int:
        """Each module counts apart, since the server may or may not have imported a library beforehand."""
        module = _running_module()
        return _seed(self._label, module, next(self._seeds_given[module]))

    def _before_fork(self) -> None:
        self._label_of_fork = f"fork {self._fresh_seed()}"

    def _in_fork(self) -> None:
        """As in Jupyter, a fork gets a new stream from `random`, and inherits NumPy's global one."""
        self._label = self._label_of_fork
        random.seed()

    def _take_over_python(self) -> None:
        usual, shared = random.Random.seed, vars(random)["_inst"]
        self._seed_python = functools.partial(usual, shared)

        @functools.wraps(usual)
        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            usual(generator, self._fresh_seed() if a is None else a, version)
            if generator is shared:
                self._python_is_ours = a is None

        random.Random.seed = seed  # type: ignore[method-assign, assignment]
        random.seed = shared.seed
        self._let_go_at(random, ("getstate", "setstate"), _python_is_ours=False)
        vars(tempfile)["_Random"] = random.SystemRandom  # names of files must not repeat

    def _take_over_numpy(self) -> None:
        usual = self._numpy.seed

        @functools.wraps(usual)
        def seed(seed: Any = None) -> None:
            if seed is None and isinstance(self._numpy.get_bit_generator(), self._numpy.MT19937):
                self._seed_numpy(self._fresh_seed())
            else:
                usual(seed)

        self._numpy.seed = seed
        self._numpy.bit_generator.randbits = self._fresh_seed  # every unseeded generator asks this
        self._let_go_at(self._numpy, ("get_state", "set_state"), _numpy_bits=None)
        seed()

    def _seed_numpy(self, seed: int) -> None:
        """A generator that is still ours is filled anew, since making one costs as much as a short cell."""
        if not self._numpy_is_ours():
            self._numpy_bits = self._numpy.MT19937(seed)
        key = memoryview(hashlib.shake_128(str(seed).encode()).digest(4 * _MT_WORDS)).cast("I")
        self._numpy_bits.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": _MT_WORDS}}
        self._numpy.set_bit_generator(self._numpy_bits)

    def _numpy_is_ours(self) -> bool:
        """Seeding it in any way drops the stamp."""
        return self._numpy.get_bit_generator() is self._numpy_bits and _is_stamped(self._numpy_bits)

    def _let_go_at(self, module: Any, names: tuple[str, ...], **released: object) -> None:
        """Code that saves or restores a global state relies on an unbroken stream, as if it had seeded it."""

        def watched(usual: Any) -> Any:
            @functools.wraps(usual)
            def function(*arguments: Any, **options: Any) -> Any:
                if sys._getframe(1).f_globals.get("__name__") == "__main__":  # libraries put it back at once
                    vars(self).update(released)
                return usual(*arguments, **options)

            return function

        for name in names:
            setattr(module, name, watched(getattr(module, name)))


def _seed(*words: object) -> int:
    digest = hashlib.sha256(ascii(words).encode()).digest()
    return _STAMP << _SEED_BITS | int.from_bytes(digest[: _SEED_BITS // 8], "big")


def _is_stamped(bits: Any) -> bool:
    entropy = getattr(bits.seed_seq, "entropy", None)
    return isinstance(entropy, int) and entropy >> _SEED_BITS == _STAMP


def _running_module() -> str:
    """The module that is being imported, or `__main__`."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return str(frame.f_globals.get("__name__")) if frame else "__main__"
