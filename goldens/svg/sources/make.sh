#!/bin/sh
# Has Inkscape, Graphviz and Matplotlib save the samples in the folder above.
# Debian: inkscape graphviz python3-matplotlib
set -eu
cd "$(dirname "$0")"
inkscape badge.svg --export-filename=../inkscape.svg
dot -Tsvg pipeline.dot -o ../graphviz.svg
/usr/bin/python3 chart.py ../matplotlib.svg ../matplotlib-text.svgz
