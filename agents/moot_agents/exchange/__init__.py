"""Agents that trade objects and plans."""

from moot_agents.exchange.beliefs import Beliefs
from moot_agents.exchange.brief import Brief, Weights
from moot_agents.exchange.negotiator import Negotiator
from moot_agents.exchange.pilotti import CJ, FC, NJ, PC1, PC2, PJ, Pilotti
from moot_agents.exchange.trader import Trader

STRATEGIES = {"default": Trader, "nj": NJ, "pj": PJ, "cj": CJ, "pc1": PC1, "pc2": PC2, "fc": FC}

__all__ = ["STRATEGIES", "Beliefs", "Brief", "Negotiator", "Pilotti", "Trader", "Weights"]
