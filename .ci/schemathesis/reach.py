"""Fails a run that found nothing because it was turned away at the door."""

import sys
from collections import Counter
from pathlib import Path

LEAST_SUCCEEDING = 50

answers = [line.split() for line in Path("answers.txt").read_text().splitlines()]
operations = {operation for operation, _ in answers}
succeeding = {operation for operation, status in answers if status.startswith("2")}
print(f"{len(answers)} requests, by status: {dict(sorted(Counter(status for _, status in answers).items()))}")
print(f"{len(succeeding)} of {len(operations)} operations succeeded at least once. The others:")
print(*sorted(operations - succeeding))
if len(succeeding) < LEAST_SUCCEEDING:
    sys.exit(f"error: fewer than {LEAST_SUCCEEDING} operations were reached")
