import re
import shutil
from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from analytics.phones.generating import generate_phone_log
from blogrec.core.commands import Command as BaseCommand

LARGEST = 100 * 2**30


def byte_size(text: str) -> int:
    if match := re.fullmatch(r"(\d{1,15}(?:\.\d+)?) *(?:([KMG])(?:I?B)?|B)?", text.strip().upper()):
        size = int(float(match[1]) * 1024 ** " KMG".index(match[2] or " "))
        if 1 <= size <= LARGEST:
            return size
    raise ArgumentTypeError(f"{text!r} is not a size like 500MB or 1GB, of at most 100GB.")


class Command(BaseCommand):
    help = "Write a made-up phone log for 2021 and 2022. The same seed gives the same lines."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--size", type=byte_size, default="1GB", help="1GB is 1,024MB")
        parser.add_argument("--seed", type=int, default=0)

    def handle(self, *, file: Path, size: int, seed: int, **_: Any) -> None:
        if seed < 0:
            raise CommandError("The seed can't be negative.")
        if not file.exists() and size > (free := shutil.disk_usage(file.parent).free):
            raise CommandError(f"{file.parent} has room for only {free // 2**20:,} MB.")
        self.note(f"{file}: wrote {generate_phone_log(file, size, seed):,} generated records.")
