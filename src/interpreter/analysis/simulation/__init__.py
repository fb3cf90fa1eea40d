"""Who wins, and how long it takes: a game and a `Plan` go in, and a `Simulation` comes out."""

from interpreter.analysis.simulation.public import simulate
from interpreter.analysis.simulation.summary import FirstFault, Simulation, simulations, summary

__all__ = ["FirstFault", "Simulation", "simulate", "simulations", "summary"]
