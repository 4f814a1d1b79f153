"""Sends each request with the token that its operation takes, and with known values in most of its fields."""

import json
import random
import time
from functools import lru_cache

import known
import schemathesis

STATE = json.loads(known.FILE.read_text())
# What the run itself needs, and responses may have shown to schemathesis.
SPARED = {"bootstrap", "root", "default", STATE["caller"]["serial"], STATE["caller"]["kem"]}
CHOICES = random.Random(0)
# Text that schemathesis seldom draws in a short run.
AWKWARD = ["a\0b", "'%_\\", "a\r\nb", "\u202e\ufffe\U0001f511", "9" * 40, "CN=#00", "x" * 3000]


@lru_cache
def user_token(_five_minutes):
    return known.log_in(STATE["caller"])


def with_known(name, value):
    if isinstance(value, dict):
        return {key: with_known(key, item) for key, item in value.items()}
    if isinstance(value, list):
        return [with_known(name, item) for item in value]
    if isinstance(value, str) and CHOICES.random() < 0.15:
        return CHOICES.choice(AWKWARD)
    if isinstance(value, str) and name in STATE["values"] and CHOICES.random() < 0.75:
        return CHOICES.choice(STATE["values"][name])
    return value


@schemathesis.hook
def before_call(_context, case, _kwargs):
    case.path_parameters = with_known("", case.path_parameters)
    case.query = with_known("", case.query)
    good = STATE["bodies"].get(case.operation.definition.raw["operationId"])
    if good and isinstance(case.body, dict) and CHOICES.random() < 0.7:
        # One wild field among good ones gets further than many.
        wild = CHOICES.sample(sorted(case.body), min(1, len(case.body)))
        case.body = good | {name: with_known("", case.body[name]) for name in wild}
        case.query = {}
    else:
        case.body = with_known("", case.body)
    if case.method.upper() == "POST":
        for name, value in case.path_parameters.items():
            if str(value) in SPARED:
                case.path_parameters[name] = "spare"
    roles = {role for option in case.operation.definition.raw["security"] for role in option.get("token", [])}
    token = user_token(time.monotonic() // 300) if "user" in roles and "admin" not in roles else known.ADMIN
    case.headers["Authorization"] = f"Bearer {token}"


@schemathesis.hook
def after_call(_context, case, response):
    with open("answers.txt", "a") as answers:
        print(case.operation.definition.raw["operationId"], response.status_code, file=answers)
