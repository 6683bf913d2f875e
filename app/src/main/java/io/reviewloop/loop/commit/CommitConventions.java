package io.reviewloop.loop.commit;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.PullRequest;
import io.reviewloop.platform.messages.MarkdownSanitizer;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.util.Assert;

/** Infers how a repository writes its commit subjects, from what a clear majority of them do. */
public final class CommitConventions {
    private static final int MIN_SUBJECTS = 5;
    private static final double CLEAR_MAJORITY = 0.75;

    private static final String TICKET_KEY = "(?!(?:UTF|SHA|ISO|RFC|CVE)-)[A-Z][A-Z0-9]{1,9}-\\d{1,9}\\b";
    private static final Pattern TICKET = Pattern.compile("\\b" + TICKET_KEY);
    private static final String TICKET_PREFIX = "(?:\\[%1$s]:?|%1$s(?::| -)?) ".formatted(TICKET_KEY);
    private static final Pattern SUBJECT = Pattern.compile(
            "(?<before>%1$s)?(?:(?<type>build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test)(?:\\((?<scope>[^()]*)\\))?!?: (?<after>%1$s)?)?(?<rest>.*)"
                    .formatted(TICKET_PREFIX),
            Pattern.DOTALL);
    /** Subjects that git or GitHub generates, whatever the repository's conventions are. */
    private static final Pattern GENERATED =
            Pattern.compile("Merge |Revert \"|Initial commit$|(?:fixup|squash|amend)! ");

    private record Subject(String before, boolean typed, String scope, String after, String rest) {
        static Subject parse(String text) {
            Matcher match = SUBJECT.matcher(text);
            Assert.state(match.matches(), "Every part of the pattern is optional");
            return new Subject(
                    requireNonNullElse(match.group("before"), ""),
                    match.group("type") != null,
                    requireNonNullElse(match.group("scope"), ""),
                    requireNonNullElse(match.group("after"), ""),
                    match.group("rest"));
        }

        Stream<String> tickets() {
            return ticketsIn(before + scope + " " + after);
        }

        boolean hasOwnScope() {
            return !scope.isEmpty() && !TICKET.matcher(scope).matches();
        }

        boolean startsWith(IntPredicate letter) {
            return rest.codePoints().limit(1).anyMatch(letter);
        }
    }

    private final List<Subject> base;
    private final List<String> own;
    private final PullRequest pullRequest;

    /** {@code base} holds the base branch's subjects and {@code own} the pull request's, both newest first. */
    public CommitConventions(List<String> base, List<String> own, PullRequest pullRequest) {
        this.base = base.stream()
                .filter(subject -> !GENERATED.matcher(subject).lookingAt())
                .map(Subject::parse)
                .toList();
        this.own = own;
        this.pullRequest = pullRequest;
    }

    /** Formats the summary as this repository would. {@code type} is a Conventional Commits type. */
    String subject(String type, String summary) {
        boolean typed = isUsual(Subject::typed);
        // Linters for Conventional Commits reject a capital letter by default.
        boolean lower = typed
                ? !isUsual(subject -> subject.startsWith(Character::isUpperCase))
                : isUsual(subject -> subject.startsWith(Character::isLowerCase));
        String prefix = ticketAt(Subject::before) + (typed ? type + scope() + ": " + ticketAt(Subject::after) : "");
        // "fix: GH-12" would close that issue.
        return MarkdownSanitizer.commitLine(prefix, 200)
                + (prefix.isEmpty() ? "" : " ")
                + (lower ? FixCommitSubject.lowerCased(summary) : summary);
    }

    /** Returns the pull request's ticket key. If the base branch uses keys, only keys of its projects count. */
    Optional<String> ticket() {
        Set<String> projects = base.stream()
                .flatMap(Subject::tickets)
                .map(CommitConventions::project)
                .collect(Collectors.toSet());
        // A branch name is often in lower case, and then only a known project distinguishes "pay-12" from "release-12".
        String branch = projects.isEmpty()
                ? pullRequest.headBranch()
                : pullRequest.headBranch().toUpperCase(Locale.ROOT);
        return Stream.concat(
                        own.stream().map(Subject::parse).flatMap(Subject::tickets),
                        Stream.of(pullRequest.title(), branch).flatMap(CommitConventions::ticketsIn))
                .filter(ticket -> projects.isEmpty() || projects.contains(project(ticket)))
                .findFirst();
    }

    /** Returns our ticket with the most common punctuation, if subjects usually have a ticket at this position. */
    private String ticketAt(Function<Subject, String> place) {
        if (!isUsual(subject -> !place.apply(subject).isEmpty())) {
            return "";
        }
        List<String> forms = base.stream()
                .map(place)
                .filter(prefix -> !prefix.isEmpty())
                .map(prefix -> TICKET.matcher(prefix).replaceFirst("%s"))
                .toList();
        String mostCommon = Collections.max(forms, Comparator.comparingInt(form -> Collections.frequency(forms, form)));
        return ticket().map(mostCommon::formatted).orElse("");
    }

    /** The scope is never invented: it is the ticket, or the scope that the author last used. */
    private String scope() {
        Optional<String> scope = Optional.empty();
        if (isUsual(Subject::hasOwnScope)) {
            scope = own.stream()
                    .map(subject -> Subject.parse(subject).scope())
                    .filter(used -> used.matches("[\\w./-]{1,30}"))
                    .findFirst();
        } else if (isUsual(subject -> !subject.scope().isEmpty() && !subject.hasOwnScope())) {
            scope = ticket();
        }
        return scope.map("(%s)"::formatted).orElse("");
    }

    private boolean isUsual(Predicate<Subject> trait) {
        return base.size() >= MIN_SUBJECTS && base.stream().filter(trait).count() >= CLEAR_MAJORITY * base.size();
    }

    private static Stream<String> ticketsIn(String text) {
        return TICKET.matcher(text).results().map(MatchResult::group);
    }

    private static String project(String ticket) {
        return ticket.substring(0, ticket.indexOf('-'));
    }
}
