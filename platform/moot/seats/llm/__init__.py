"""The `llm` strategy: a language model behind an OpenAI-compatible endpoint takes a seat."""
