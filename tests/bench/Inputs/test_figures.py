"""The benchmark's statistics, tables and chart, on made-up samples."""
import unittest
from xml.etree import ElementTree

from catalog import CONSTRUCTS
from chart import bar_chart
from measure import Sample
from tables import MEAN_ROW, Ratio, growth_table, markdown, ratios_to_base, time_table


def timed(*seconds):
    return [Sample(each, 1) for each in seconds]


class Figures(unittest.TestCase):
    def test_ratios_pair_the_runs_of_one_round(self):
        # The ratio of the two medians would be 1.5.
        results = {"w": {"peer": timed(1, 2, 10), "ours": timed(3, 1, 8)}}
        self.assertEqual(time_table(results, ["native", "peer", "ours"]).splitlines()[2:],
                         ["| w | 2.00 |  | 0.80 (0.50-3.00) |"])

    def test_mean_is_geometric_and_leaves_out_the_stencil(self):
        results = {name: {"peer": timed(1, 1, 1), "ours": timed(1, 1, 1)} for name in CONSTRUCTS}
        results["tree"]["ours"] = timed(1, 2 ** 7, 3 ** 7)
        results["stencil"] = {"peer": timed(1, 1, 1), "ours": timed(50, 50, 50)}
        self.assertEqual(str(ratios_to_base(results)[MEAN_ROW]["ours"]), "2.00 (1.00-3.00)")
        del results["tree"]
        self.assertNotIn(MEAN_ROW, ratios_to_base(results))

    def test_growth_allows_a_tenth_plus_sixteen_megabytes(self):
        sizes = {"p 1": {"no tool": [Sample(1, 100)], "ours": [Sample(2, 126)]},
                 "p 10": {"no tool": [Sample(10, 100)], "ours": [Sample(50, 127)]}}
        self.assertEqual(growth_table([sizes], "ours").splitlines()[2:],
                         ["| p 1 | 100 | 126 | yes | 1.00 | 2.00 |  |  |",
                          "| p 10 | 100 | 127 | NO | 10.00 | 50.00 | 10.0 | 25.0 |"])

    def test_a_name_cannot_split_a_cell(self):
        self.assertEqual(markdown(["a|b\nc"], []).splitlines()[0], r"| a\|b c |")

    def test_chart_is_to_scale_and_keeps_names_as_text(self):
        bars = {"ours": Ratio(0.5, 0, 9), "floor": Ratio(0.25, 0, 9)}
        svg = ElementTree.fromstring(bar_chart({"<b>&\x01": bars}, "title"))
        self.assertIn("<b>& ", [text.text for text in svg.findall("{*}text")])
        ours, floor = (float(bar.get("width")) for bar in svg.findall("{*}rect"))
        self.assertEqual(ours, 2 * floor)


unittest.main()
