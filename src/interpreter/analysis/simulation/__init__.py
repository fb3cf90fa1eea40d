"""Who wins, and how long it takes: a game and a `Plan` go in, and a `Simulation` comes out."""

from interpreter.analysis.simulation.public import simulate
from interpreter.analysis.simulation.round_robin import RoundRobin, round_robin
from interpreter.analysis.simulation.series import series
from interpreter.analysis.simulation.summary import FirstFault, Simulation, simulations, summary

__all__ = [
    "FirstFault",
    "RoundRobin",
    "Simulation",
    "round_robin",
    "series",
    "simulate",
    "simulations",
    "summary",
]
