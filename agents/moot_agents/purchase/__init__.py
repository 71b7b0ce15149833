"""Agents that buy, sell and advise."""

from moot_agents.purchase.brief import Brief, Stock
from moot_agents.purchase.trader import ListPrice, OffersOnly, Trader

STRATEGIES = {"default": Trader, "offers-only": OffersOnly, "list-price": ListPrice}

__all__ = ["STRATEGIES", "Brief", "ListPrice", "OffersOnly", "Stock", "Trader"]
