package io.reviewloop.loop.commit;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Finding;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.springframework.util.StringUtils;

/** Writes the subject of a commit that holds one fix. {@link CommitMessage} sanitizes it. */
final class FixCommitSubject {
    /** Leaves room for a prefix such as "docs: " within 72 columns. */
    private static final int MAX_LENGTH = 66;

    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");
    private static final Pattern GENERIC_WORD = Pattern.compile(
            "(?i)i|it|is|a|an|the|this|that|as|to|in|of|per|and|now|has|have|been|was|all|ok|done|made|complete|completed|appl(y|ied)"
                    + "|fix(e[ds])?|address(ed)?|resolved?|updated?|changed?|changes|implemented|corrected|suggest(ion|ed)|written|requested"
                    + "|review(er)?|comments?|feedback|finding|issue|problem|bug|code|file|line|copilot|s");
    /** The text that the diff check substitutes for a summary that quotes a secret. */
    private static final String WITHHELD = "The worker's words are withheld";

    private static final Pattern LABEL = Pattern.compile(
            "(?i)^(?:[-*>#]+ |\\[\\w+] ?|(?:build|chore|ci|docs|feat|fix|perf|refactor|style|test|nit)(?:\\([^()]*\\))?!?: )++");
    /** Git, GitHub and release tools act on these at the start of a subject, or right after "fix: ". */
    private static final Pattern INSTRUCTION = Pattern.compile(
            "(?i)(?:revert|merge|fixup|squash|amend|wip|breaking)\\b|GH-\\d|\\S*(?:[#!]|:(?: |//))|[^\\p{L}\\p{N}`]");

    private static final Pattern SENTENCE_END =
            Pattern.compile("(?<!\\be\\.g|\\bi\\.e|\\bvs)[.!?:]+$|(?<!\\be\\.g|\\bi\\.e|\\bvs)[.!?] |。");
    private static final Pattern CLAUSE_END =
            Pattern.compile("[,;] | \\(| [-–—] |(?<![,;]) (?:so|because|since|which|instead) ");
    /** A reviewer's comment may quote a key, which must not enter the git history. */
    private static final Pattern KEY_LIKE = Pattern.compile("(?=[\\w+/-]{0,40}\\d)[\\w+/-]{20}");

    private FixCommitSubject() {}

    static String of(Finding.Remark remark, String summary) {
        return Optional.of(firstSentence(summary))
                .filter(sentence -> !sentence.startsWith(WITHHELD)
                        && !INSTRUCTION.matcher(sentence).lookingAt()
                        && isSpecific(sentence))
                .map(sentence -> shorten(sentence.matches("\\p{Ll}+ .*") ? StringUtils.capitalize(sentence) : sentence))
                .orElseGet(() -> shorten(fromFinding(remark)));
    }

    private static String fromFinding(Finding.Remark remark) {
        if (remark.source() == Finding.Source.CHECK) {
            return "Fix a failing check";
        }
        String file = remark.path().substring(remark.path().lastIndexOf('/') + 1);
        String sentence = firstSentence(remark.body());
        if (!isSpecific(sentence) || KEY_LIKE.matcher(sentence).find()) {
            return "Address a review comment" + (file.isEmpty() ? "" : " on " + file);
        }
        return "Fix %s: %s".formatted(file.isEmpty() ? "a review finding" : file, lowerCased(sentence));
    }

    /** Lowers the first letter, unless the first word is a name such as README or FareTable. */
    static String lowerCased(String subject) {
        return subject.matches("(?s)\\p{Lu}[\\p{Ll}'’-]*(?:[ ,:].*)?") ? StringUtils.uncapitalize(subject) : subject;
    }

    private static String firstSentence(String markdown) {
        String paragraph =
                TextFormat.truncate(markdown.strip(), 1000).split("```|~~~|<!--|\\R\\s*\\R|\\R\\s*[-*] ", 2)[0];
        String line = TextFormat.INVISIBLE
                .matcher(TextFormat.oneLine(paragraph))
                .replaceAll("")
                .replace("**", "");
        return SENTENCE_END.split(LABEL.matcher(line).replaceFirst(""), 2)[0].strip();
    }

    private static boolean isSpecific(String sentence) {
        return WORD.matcher(sentence)
                .results()
                .anyMatch(word -> !GENERIC_WORD.matcher(word.group()).matches());
    }

    /** Cuts after a clause in the second half, or else after a word. The commit's body has the whole summary. */
    private static String shorten(String subject) {
        if (subject.length() <= MAX_LENGTH) {
            return subject;
        }
        int space = subject.lastIndexOf(' ', MAX_LENGTH - 1);
        return CLAUSE_END
                .matcher(subject)
                .results()
                .map(MatchResult::start)
                .filter(end -> end >= MAX_LENGTH / 2 && end <= MAX_LENGTH)
                .reduce((first, second) -> second)
                .map(end -> subject.substring(0, end))
                .orElseGet(() -> space < MAX_LENGTH / 2
                        ? TextFormat.truncate(subject, MAX_LENGTH)
                        : subject.substring(0, space) + "…");
    }
}
