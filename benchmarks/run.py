"""Every benchmark, or those named, as Markdown tables: python benchmarks/run.py [peers deriving ...]"""

import sys
from importlib import import_module

TOPICS = ["peers", "deriving", "verdicts", "densities", "checking", "marking", "figures", "handouts", "workbench"]

if __name__ == "__main__":
    for topic in sys.argv[1:] or TOPICS:
        print(f"\n## {topic.capitalize()}\n\n| work | measured | goal |\n| --- | --- | --- |")
        for row in import_module(topic).measure():
            print(f"| {' | '.join(row)} |", flush=True)
