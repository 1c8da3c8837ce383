"""Chrome on Android says `K` in place of the model. The tracker asks for it, and it is put back."""

import re

from hadoop.user_agents import describe

REDUCED_AGENT = (
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/126.0.0.0 Mobile Safari/537.36"
)
_MODEL = re.compile(r"(?<=Android 10; )[^;)]*")


def with_model(agent: str, model: str) -> str:
    model = " ".join(re.findall(r"[-\w.+]+", model))
    if not model or agent != without_model(agent) or describe(agent).is_bot:
        return agent
    named = _MODEL.sub(model, agent, count=1)
    # A model's name may look like a crawler's.
    return agent if describe(named).is_bot else named


def without_model(agent: str) -> str:
    return _MODEL.sub("K", agent, count=1)
