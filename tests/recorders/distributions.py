"""Record SciPy's binomial, chi-square and Student figures, from the centre to the far tails."""

import numpy as np
from common import write_json
from scipy import stats


def binomial():
    for n in [1, 2, 5, 10, 45, 150, 2_000, 67_500, 10**6, 10**7, 10**8]:
        for rate in [0.001, 0.333, 0.5, 0.9]:
            spread = np.sqrt(n * rate * (1 - rate))
            around = [round(n * rate + z * spread) for z in [-6, -1, 0, 2, 8, 30]]
            for hits in sorted({0, 1, n - 1, n, *(hits for hits in around if 0 <= hits <= n)}):
                yield {
                    "hits": hits,
                    "n": n,
                    "rate": rate,
                    "lower": stats.beta.ppf(0.025, hits, n - hits + 1) if hits > 0 else 0.0,
                    "upper": stats.beta.isf(0.025, hits + 1, n - hits) if hits < n else 1.0,
                    "p_value": stats.binom.sf(hits - 1, n, rate),
                }


def chi_square():
    for df in [1, 2, 3, 6, 10, 45, 190, 4_950, 50_000, 499_500, 500_000]:
        around = [round(df + z * np.sqrt(2 * df), 3) for z in [-6, -1, 0, 0.5, 2, 8, 30]]
        for statistic in sorted({0, 0.001, 1, 500, *(value for value in around if value > 0)}):
            yield {"statistic": statistic, "df": df, "p_value": stats.chi2.sf(statistic, df)}


def student():
    for df in [1, 2, 3, 4, 9, 24, 149, 1_000, 100_000]:
        for t in [0, 0.01, 0.7, -1.5, 2, 4, -10, 30]:
            yield {
                "t": t,
                "df": df,
                "p_value": 2 * stats.t.sf(abs(t), df),
                "critical": stats.t.ppf(0.975, df),
            }


def mcnemar_exact():
    small = [(0, 1), (1, 1), (5, 0), (3, 4), (2, 12), (25, 25), (60, 35), (0, 200)]
    large = [(480, 520), (900, 100), (50_400, 49_600), (5_000_000, 5_010_000)]
    for first, second in small + large:
        p_value = stats.binomtest(first, first + second).pvalue
        yield {"only_first": first, "only_second": second, "p_value": p_value}


tables = [binomial, chi_square, student, mcnemar_exact]
write_json("tests/recorded/distributions.json", {table.__name__: list(table()) for table in tables})
