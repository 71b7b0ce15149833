"""The state machines of a participant and of a referee, as tables of state and event.

An event that a state does not list is ignored there. An action is the method of that name on the
role's behaviour, and runs in the state that the transition leads to. The first state is the start.
"""

from collections.abc import Mapping
from enum import StrEnum, auto
from typing import NamedTuple


class State(StrEnum):
    """The values are the names of the SPADE behaviours' states."""

    JOINING = "Joining"
    ACCEPTING = "Accepting"
    LISTENING = "Listening"
    CATCHING_UP = "CatchingUp"
    CHOOSING = "Choosing"
    CONFIRMING = "Confirming"
    RESTORING = "Restoring"

    ADMITTING = "Admitting"
    READMITTING = "Readmitting"
    RESUMING = "Resuming"
    REFEREEING = "Refereeing"
    ABANDONED = "Abandoned"
    DISMISSED = "Dismissed"

    CLOSED = "Closed"


class Event(StrEnum):
    """Something that arrives, or a condition that holds.

    A condition is taken before anything that arrives, so its transition must change the state or
    end the condition.
    """

    # From the timers and the link.
    REMINDER = auto()
    DEADLINE = auto()
    RECONNECTED = auto()

    # What arrives at a participant.
    SILENCE = auto()  # the outstanding request, or its answer, may have been lost
    OFFER = auto()  # terms that are new to it
    NEWS = auto()  # a log that has new moves, another length or the verdict
    NO_NEWS = auto()
    REFUSAL = auto()  # of the moves in its pending batch
    STALE = auto()  # a batch is refused for its position
    MISMATCH = auto()  # a refusal hints at another charter; the offer will show
    STRATEGY_IDLE = auto()

    # `ParticipantState.conditions`, with OPENING and END.
    GAP = auto()  # the referee's log is longer
    LOSS = auto()  # the referee's log is shorter
    OWN_TURN = auto()
    SIGNED = auto()  # it has a batch that is not in the log

    # What arrives at a referee.
    REQUEST = auto()  # one that changes nothing
    ACCEPTANCE = auto()
    BATCH = auto()
    PROGRESS = auto()
    BACKLOG_READ = auto()  # it has handled all that the server held for it at a deadline

    # `Attendance.conditions`.
    END = auto()
    RESTART = auto()  # some agent has yet to answer since the referee restarted
    OPENING = auto()  # every agent has accepted the terms
    FIRST_ANSWER = auto()  # no clock is running, and an answer allows one to
    UNRECOVERED = auto()  # the wait is over, and an agent holds moves that the journal lacks
    TIMEOUT = auto()
    DECLINED = auto()  # by every agent that has not accepted
    ALL_BACK = auto()
    SPEAKER_LEFT = auto()
    THIRD_REFUSAL = auto()
    ALL_LEFT = auto()


class Transition(NamedTuple):
    """What is done, and the next state if that is another."""

    action: str | None
    state: State | None = None


Table = Mapping[State, Mapping[Event, Transition]]

PARTICIPANT: Table = {
    State.JOINING: {
        Event.SILENCE: Transition("send_join"),
        Event.OFFER: Transition("take_seat", State.ACCEPTING),
    },
    State.ACCEPTING: {
        Event.SILENCE: Transition("send_acceptance"),
        Event.OFFER: Transition("take_seat"),
        Event.MISMATCH: Transition("send_join"),
        Event.OPENING: Transition("begin", State.LISTENING),
    },
    State.LISTENING: {
        Event.SILENCE: Transition("send_sync"),
        Event.NEWS: Transition("hear"),
        Event.GAP: Transition("send_sync", State.CATCHING_UP),
        Event.LOSS: Transition("hand_back", State.RESTORING),
        Event.OWN_TURN: Transition("begin_turn", State.CHOOSING),
        Event.END: Transition("conclude", State.CLOSED),
    },
    State.CATCHING_UP: {
        Event.SILENCE: Transition("send_sync"),
        Event.NEWS: Transition("hear", State.LISTENING),
    },
    State.CHOOSING: {
        Event.SILENCE: Transition("send_sync"),
        Event.STRATEGY_IDLE: Transition("choose"),
        Event.DEADLINE: Transition("choose"),
        Event.SIGNED: Transition("send_turn", State.CONFIRMING),
        Event.NEWS: Transition("hear", State.LISTENING),
    },
    State.CONFIRMING: {
        Event.SILENCE: Transition("send_turn"),
        Event.NO_NEWS: Transition("hasten_retry"),
        Event.STALE: Transition("send_sync"),
        Event.MISMATCH: Transition("send_join"),
        Event.REFUSAL: Transition("take_back", State.CHOOSING),
        Event.NEWS: Transition("hear", State.LISTENING),
    },
    State.RESTORING: {
        Event.SILENCE: Transition("hand_back"),
        Event.STALE: Transition("send_sync"),
        Event.MISMATCH: Transition("send_join"),
        Event.NEWS: Transition("hear", State.LISTENING),
    },
    State.CLOSED: {},
}

_ADMISSION = {
    Event.REQUEST: Transition("answer"),
    Event.ACCEPTANCE: Transition("admit"),
    Event.REMINDER: Transition("invite"),
    Event.RECONNECTED: Transition("wait_afresh"),
    Event.FIRST_ANSWER: Transition("start_clock"),
    Event.DEADLINE: Transition("check_deadline"),
    Event.BACKLOG_READ: Transition("expire"),
    Event.TIMEOUT: Transition("close", State.CLOSED),
    Event.DECLINED: Transition("close", State.CLOSED),
}

REFEREE: Table = {
    State.ADMITTING: {
        **_ADMISSION,
        Event.BATCH: Transition("judge"),
        Event.END: Transition("close", State.CLOSED),
        Event.RESTART: Transition(None, State.READMITTING),
        Event.OPENING: Transition("begin_play", State.REFEREEING),
    },
    State.READMITTING: {
        **_ADMISSION,
        Event.OPENING: Transition("request_lost_moves", State.RESUMING),
        Event.UNRECOVERED: Transition("abandon", State.ABANDONED),
    },
    State.RESUMING: {
        Event.REQUEST: Transition("answer_roll_call"),
        Event.BATCH: Transition("recover"),
        Event.REMINDER: Transition("invite"),
        Event.RECONNECTED: Transition("wait_afresh"),
        Event.FIRST_ANSWER: Transition("start_clock"),
        Event.DEADLINE: Transition("check_deadline"),
        Event.BACKLOG_READ: Transition("expire"),
        Event.ALL_BACK: Transition("begin_play", State.REFEREEING),
        Event.TIMEOUT: Transition("begin_play", State.REFEREEING),
        Event.UNRECOVERED: Transition("abandon", State.ABANDONED),
        Event.END: Transition("close", State.CLOSED),
    },
    State.REFEREEING: {
        Event.REQUEST: Transition("answer"),
        Event.BATCH: Transition("judge"),
        Event.PROGRESS: Transition("note_progress"),
        Event.REMINDER: Transition("tell_the_rest"),
        Event.RECONNECTED: Transition("begin_play"),
        Event.DEADLINE: Transition("check_deadline"),
        Event.BACKLOG_READ: Transition("expire"),
        Event.TIMEOUT: Transition("forfeit_for_time"),
        Event.SPEAKER_LEFT: Transition("forfeit_for_time"),
        Event.THIRD_REFUSAL: Transition("forfeit_for_refusals"),
        Event.END: Transition("close", State.CLOSED),
    },
    State.CLOSED: {
        Event.REQUEST: Transition("answer_latecomer"),
        Event.BATCH: Transition("judge"),
        Event.DEADLINE: Transition("check_linger"),
        Event.ALL_LEFT: Transition(None, State.DISMISSED),
        Event.TIMEOUT: Transition(None, State.DISMISSED),
    },
    State.ABANDONED: {},
    State.DISMISSED: {},
}
