package io.reviewloop.review;

import io.reviewloop.platform.ids.CommitId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A finding as the API shows it. {@code action}, {@code rule} and {@code rationale} are null until it is triaged. */
public record FindingView(
        long id,
        Finding.Source source,
        int round,
        String path,
        @Nullable Integer line,
        String author,
        String body,
        String code,
        String url,
        @Nullable Action action,
        @Nullable String rule,
        @Nullable String rationale,
        @Nullable String summary,
        @Nullable CommitId commit,
        FixDetails.@Nullable Reproduction reproduction,
        List<String> alsoFixed,
        @Nullable String log,
        @Nullable String replyUrl,
        Finding.@Nullable Quote latestComment,
        boolean needsYou,
        boolean decidable,
        boolean fixed,
        boolean partlyFixed,
        @Nullable Severity severity,
        @Nullable Boolean defect,
        List<Evidence> evidence,
        @Nullable SecondOpinion secondOpinion,
        Precedent.@Nullable Citation precedent,
        @Nullable Long sameAs,
        @Nullable Attribution decidedBy,
        @Nullable Attribution fixedBy) {

    /** Whether declining this finding means accepting a doubt or a review's advice. */
    public boolean aboutWholeReview() {
        return source == Finding.Source.DOUBT || source == Finding.Source.SUMMARY;
    }

    public static FindingView of(Finding finding) {
        Finding.Remark remark = finding.remark();
        Optional<Decision> decision = finding.effectiveDecision();
        return new FindingView(
                finding.id(),
                remark.source(),
                remark.round(),
                remark.path(),
                remark.line(),
                remark.author(),
                remark.body(),
                remark.code(),
                remark.url(),
                decision.map(Decision::action).orElse(null),
                decision.map(Decision::rule).orElse(null),
                decision.map(Decision::rationale).orElse(null),
                finding.fix() == null ? null : finding.fix().summary(),
                finding.commit(),
                finding.fixDetails().reproduction(),
                finding.fixDetails().alsoFixed().stream()
                        .map(FixDetails.OtherPlace::location)
                        .toList(),
                decision.map(Decision::log).orElse(null),
                finding.answer() == null ? null : finding.answer().url(),
                finding.threadState().latest(),
                finding.needsYou(),
                finding.isDecidable(),
                finding.isFixed(),
                finding.isPartlyFixed(),
                remark.severity(),
                decision.map(Decision::defect).orElse(null),
                decision.map(Decision::evidence).orElse(List.of()),
                decision.map(decided -> decided.grounds().secondOpinion()).orElse(null),
                decision.map(decided -> decided.grounds().precedent()).orElse(null),
                finding.sameAs().orElse(null),
                decision.map(Decision::madeBy).orElse(null),
                finding.fix() == null ? null : finding.fix().madeBy());
    }
}
