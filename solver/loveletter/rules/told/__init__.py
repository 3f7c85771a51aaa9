"""Rounds of which only a part is told: following their events, and dealing rounds that fit."""
