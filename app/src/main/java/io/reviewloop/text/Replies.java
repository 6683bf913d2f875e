package io.reviewloop.text;

import static java.util.stream.Collectors.joining;

import com.samskivert.mustache.MustacheException;
import io.reviewloop.model.Action;
import io.reviewloop.model.Command;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.LogExcerpt;
import io.reviewloop.model.Markers;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.Rewording;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Words the reply to a finding. */
public final class Replies {
    public static final List<String> TEMPLATES =
            List.of("fix", "drift", "partial", "decline", "repeat", "escalate", "description");

    private static final int TEXT_LENGTH = 1500;
    private static final int LOG_LENGTH = 3000;
    private static final int REWORDING_LENGTH = 4000;
    private static final int OFFER_LENGTH = 16_000;
    private static final int REPLY_LENGTH = 20_000;

    private record Values(
            String location,
            String rule,
            String rationale,
            String summary,
            String commit,
            String verification,
            String log,
            boolean person) {
        Map<String, Object> toMap() {
            return Map.of(
                    "location",
                    location,
                    "rule",
                    rule,
                    "rationale",
                    rationale,
                    "summary",
                    summary,
                    "commit",
                    commit,
                    "verification",
                    verification,
                    "log",
                    log,
                    "person",
                    person);
        }
    }

    private Replies() {}

    /** Whatever a repository's template says, the reply ends with our signature and marker. */
    public static String to(Finding finding, Ledger ledger, RepositoryRules repository) {
        return signed(
                words(finding, ledger, repository), Markers.Reply.to(finding).inThread());
    }

    /** The reply as it will read, with a stand-in for a commit that is yet to be made. */
    public static String preview(Finding finding, Ledger ledger, RepositoryRules repository) {
        if (finding.answer() != null) {
            return "The reply is posted already. The thread is to be resolved.";
        }
        Finding.Fix fix = finding.fix();
        Finding pushed = fix == null || finding.isFixed()
                ? finding
                : new Finding(
                        finding.id(),
                        finding.remark(),
                        finding.standing(),
                        finding.past(),
                        finding.decision(),
                        new Finding.Fix(
                                fix.changeId(),
                                fix.complete(),
                                fix.summary(),
                                fix.awaitsPush() ? new CommitId("(the new commit)") : fix.commit(),
                                fix.rewording() == null ? null : fix.rewording().asApplied()),
                        null);
        return words(pushed, ledger, repository);
    }

    private static String words(Finding finding, Ledger ledger, RepositoryRules repository) {
        Decision decision = finding.decisionToReport();
        Map<String, Object> values = new Values(
                        Inert.code(finding.remark().location()),
                        decision.rule(),
                        Inert.text(decision.rationale(), TEXT_LENGTH),
                        finding.fix() == null ? "" : Inert.text(finding.fix().summary(), TEXT_LENGTH),
                        Objects.toString(finding.commit(), ""),
                        verification(finding, ledger),
                        decision.log() == null || decision.log().isBlank()
                                ? ""
                                : Inert.block(LogExcerpt.of(decision.log(), LOG_LENGTH)),
                        decision.isBy(Rail.HUMAN_THREAD))
                .toMap();
        String name = templateFor(finding, decision);
        String own = repository.templates().get(name);
        String text = own == null
                ? Templates.render("replies/" + name + ".md", values)
                : Inert.defuse(Templates.renderSource(own, values));
        // Not left to a repository's template: readers must be able to tell a person's word from a model's.
        String ruling = decision.isBy(Rail.PERSON)
                ? Templates.render(
                        "replies/ruling.md",
                        Map.of(
                                "who",
                                decision.madeByAgent() ? "An agent" : "A person",
                                "instruction",
                                decision.action() == Action.FIX ? values.get("rationale") : ""))
                : "";
        return Stream.of(Prose.clip(text, REPLY_LENGTH), rewording(finding), offer(decision, OFFER_LENGTH), ruling)
                .filter(part -> !part.isEmpty())
                .collect(joining("\n\n"));
    }

    private static String rewording(Finding finding) {
        Rewording rewording = finding.fix() == null ? null : finding.fix().rewording();
        return rewording == null
                ? ""
                : Templates.render(
                        "replies/rewording.md",
                        Map.of(
                                "before",
                                Inert.text(rewording.passage(), REWORDING_LENGTH),
                                "after",
                                Inert.text(rewording.replacement(), REWORDING_LENGTH)));
    }

    static String offer(Decision decision, int most) {
        Decision.Offer offer = decision.offer();
        if (offer == null) {
            return "";
        }
        String plain = offer.inPlace() ? "text" : "diff";
        if (offer.text().length() > most) {
            return Inert.block(plain, Prose.clip(offer.text(), most))
                    + "\n\nThat is only its start. Whoever runs ReviewLoop can get the whole patch from it.";
        }
        return Inert.verbatim(offer.inPlace() ? "suggestion" : "diff", offer.text())
                .orElseGet(() -> Inert.block(plain, offer.text()));
    }

    public static String refusal(Command command, String why) {
        return signed(
                Templates.render(
                        "replies/refusal.md",
                        Map.of(
                                "url",
                                command.url(),
                                "author",
                                Inert.text(command.author(), 100),
                                "why",
                                Inert.text(why, TEXT_LENGTH))),
                Markers.refusal(command.id()));
    }

    private static String templateFor(Finding finding, Decision decision) {
        if (decision.isBy(Rail.REPEAT)) {
            return "repeat";
        }
        if (finding.isFixed() && finding.commit() == null) {
            return "description";
        }
        if (finding.isPartlyFixed()) {
            return "partial";
        }
        return switch (decision.action()) {
            case FIX -> decision.rule().equals("fix.drift") ? "drift" : "fix";
            case DECLINE -> "decline";
            case ESCALATE -> "escalate";
        };
    }

    static String verification(Finding finding, Ledger ledger) {
        return ledger.changes().stream()
                .filter(finding::isIn)
                .findFirst()
                .map(VerificationText::of)
                .orElse("");
    }

    static String signed(String text, String marker) {
        return text + "\n\n" + Templates.render("signature.md", Map.of()) + "\n\n" + marker;
    }

    /** What is wrong with a repository's template, found before any reply depends on it. */
    public static Optional<String> faultIn(String template) {
        Values full = new Values("x", "x", "x", "x", "x", "x", "x", true);
        try {
            // Once with every section shown, and once with none.
            Templates.renderSource(template, full.toMap());
            Templates.renderSource(template, new Values("", "", "", "", "", "", "", false).toMap());
            return Optional.empty();
        } catch (MustacheException | UnsupportedOperationException e) {
            return Optional.of("%s A template can use %s."
                    .formatted(
                            Prose.sentence(String.valueOf(e.getMessage())),
                            String.join(", ", new TreeSet<>(full.toMap().keySet()))));
        }
    }
}
