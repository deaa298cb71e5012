"""The cases that users' copies of the templates of 0.1 and 0.2 can be trusted to word.

These lists are closed. Never add a new warning or case to them.
"""


def _cases(names: str) -> frozenset[str]:
    return frozenset(names.split())


# The codes of the warnings of 0.1.
FIRST_WARNINGS = _cases(
    "bias dropped_groups few_trials invented_groups near_miss_keys no_noise not_exchangeable "
    "plateau uneven_trials unused_columns worse_than_baseline"
)

# The grounds of a criterion's verdict that 0.2 added.
SECOND_GROUNDS = _cases("no_noise repeated_trials not_dependable no_groups not_counted")

# The cases that each template of 0.2 had words for, or was rightly silent on.
RELEASED_CASES = {
    "terminal/disclosure.text": _cases("internal public_truth unprotected"),
    "terminal/explain.text": _cases(
        "count dependable exact none_dependable rough threshold unreliable zero"
    ),
    "terminal/explain_count.text": _cases(
        "count counted dependable group high low rough too_few unreliable untested value"
    ),
    "terminal/verify.text": _cases(
        "attachments differ figures figures_differ figures_verified files hashes inputs_differ "
        "no_pdf other_libraries other_release own_look pages pdf_differs previous same verified "
        "wording"
    ),
    "words/advice.txt": _cases(
        "assumed budget budget_or_records extrapolated interpolated interpolated_by_signal "
        "lowest_level met no_privacy not_falling not_noise probably_unreachable records too_far "
        "unknown unreachable unreachable_by_records untested"
    ),
    "words/charts.txt": _cases(
        "bias budget dependable falls falls_except falls_for_some falls_only flat noise rises "
        "scale signal single_value total unreliable unsteady zero"
    ),
    "words/derived.txt": _cases(
        "all cancels exact high low missing no_gain no_negatives piles_up steady unproven varies"
    ),
    "words/errors.txt": _cases(
        "balanced biased cancels count exact low mostly_smaller noise none none_listed "
        "of_all_groups only_smaller slight some threshold unknown_cause unproven with_bias "
        "with_outliers"
    ),
    "words/guide.txt": _cases(
        "all always_close biased counted fractional high low none per_hundred rises too_few under "
        "unproven untested varies whole"
    ),
    "words/levels.txt": _cases("dependable high low moderate rough slight substantial unreliable"),
    "words/measures.txt": _cases(
        "all between count estimated exact from low magnitude no_noise no_privacy none outliers "
        "patchy rough runs_high runs_low share some_without_noise supposed_all supposed_from "
        "supposed_none supposed_total too_few total unpublished"
    ),
    "words/notices.txt": _cases("unchecked"),
    "words/plain.txt": _cases(
        "all between biased dependable estimated exact fail from inconclusive no_privacy none "
        "pass patchy rough slight supposed_all supposed_from supposed_none supposed_total too_few "
        "unchecked unreliable with_outliers"
    ),
    "words/reading.txt": _cases("answers dpbench errors ignored release truth unused wide"),
    "words/release.txt": _cases(
        "alarm alike all all_dependable asked between criteria estimated exact from high low none "
        "none_unusual one one_threshold patchy plain rough supposed_all supposed_from "
        "supposed_none supposed_total too_few two unchecked unpublished unusual worst"
    ),
    "words/review.txt": _cases(
        "all all_pass at_least at_most better between beyond beyond_limit bias_released both "
        "both_pass chance delta dependable_from dropped dropped_share either_way epsilon fail far "
        "few_trials from inconclusive invented invented_share max_abs_error max_scaled_error "
        "mean_abs_error mean_abs_error_released mean_relative_error mean_scaled_error "
        "mean_signed_relative_error median_abs_error median_relative_error missing_below "
        "more_trials negative negative_share no_figure no_groups no_noise no_threshold "
        "not_counted not_dependable nothing_selected observed only p95_abs_error pass "
        "published_count ratio_to_best relative_bias relative_bias_released relative_error "
        "released repeated_trials rho rmse scale size_class some some_fail some_untested "
        "too_close true_count trusted_from unchecked unpaired untested up_to values within "
        "within_chance within_tolerance_share worse worse_and_better worst"
    ),
    "words/setting.txt": _cases(
        "algorithm all both budget by dataset delta domain_size epsilon measure only rho scale "
        "share some table workload"
    ),
    "words/summary.txt": _cases(
        "all all_tie alone asked audit best_candidate between both both_tie budget criteria "
        "default dropped estimated exact falls finer flat follow_headline from large_dropped "
        "leader no_noise no_privacy none not_always nothing_shared only only_budget only_scale "
        "outliers patchy plain review rises rough runs_high runs_low scale single "
        "some_without_noise supposed_all supposed_from supposed_none supposed_total tie too_few "
        "unpublished worst_served zero zero_error"
    ),
    "words/tuning.txt": _cases("error lowest none_passes passes"),
    "words/warnings.txt": _cases(
        "all budget count only_focus only_other scale with_focus without_focus"
    ),
}
