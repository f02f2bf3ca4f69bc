"""Reads the compressed rows of `state.db`, with the system's libzstd."""

import contextlib
import ctypes
import re
import sqlite3

FRAME_START = b"\x28\xb5\x2f\xfd"

_zstd = ctypes.CDLL("libzstd.so.1")
_zstd.ZSTD_createDCtx.restype = ctypes.c_void_p
_zstd.ZSTD_decompressStream.restype = ctypes.c_ssize_t


class _Buffer(ctypes.Structure):
    _fields_ = [("data", ctypes.c_void_p), ("size", ctypes.c_size_t), ("position", ctypes.c_size_t)]


def texts_of(cells):
    """The text of each cell of one column. They must be in the order of their rows, from the start of a frame."""
    context, room = ctypes.c_void_p(_zstd.ZSTD_createDCtx()), ctypes.create_string_buffer(1 << 20)

    def text_of(cell):
        if cell.startswith(FRAME_START):
            _zstd.ZSTD_DCtx_reset(context, 1)
        given, parts = _Buffer(ctypes.cast(cell, ctypes.c_void_p), len(cell)), []
        while given.position < given.size or len(parts[-1]) == len(room):
            taken = _Buffer(ctypes.addressof(room), len(room))
            if _zstd.ZSTD_decompressStream(context, ctypes.byref(taken), ctypes.byref(given)) < 0:
                raise ValueError("a row cannot be decompressed")
            parts.append(ctypes.string_at(room, taken.position))
        return b"".join(parts).decode()

    try:
        return [cell if isinstance(cell, str) else text_of(cell) for cell in cells]
    finally:
        _zstd.ZSTD_freeDCtx(context)


def age_journal(file, millis):
    """Moves all that the journal has into the past. It leaves the rows as plain text."""
    def older(text):
        return re.sub(r"\b\d{13}\b", lambda found: str(int(found[0]) - millis), text)

    with contextlib.closing(sqlite3.connect(file)) as database, database:
        for table, column, times in (("journal", "lines", "first_at last_at"), ("stories", "body", "at"),
                                     ("fresh_stories", "body", "at")):
            rows = database.execute(f"SELECT {column}, rowid FROM {table} ORDER BY rowid").fetchall()
            earlier = ", ".join(f"{each} = {each} - {millis}" for each in times.split())
            database.executemany(f"UPDATE {table} SET {earlier}, {column} = ?, sum = NULL WHERE rowid = ?",
                                 zip(map(older, texts_of([cell for cell, _ in rows])), (rowid for _, rowid in rows)))
