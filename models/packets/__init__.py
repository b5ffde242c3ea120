"""Packet shuffles: what an order shows of one, and the law of one person's."""
