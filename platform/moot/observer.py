from moot_agents.observer import Observer as Observer
