package io.reviewloop.loop.precedent;

import io.reviewloop.loop.rules.Words;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.messages.TemplateRenderer;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Precedent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Suggests a line for the reviewer's instructions once people have decided three similar findings the same way. */
public final class InstructionSuggester {
    private static final int MIN_ALIKE = 3;
    private static final double MIN_OVERLAP = 0.4;
    private static final int QUOTE_LENGTH = 200;

    /** {@code newest} is the last of the precedents that the line rests on. */
    public record Suggestion(Precedent newest, String line) {}

    private InstructionSuggester() {}

    /** All precedents must be of one repository. */
    public static List<Suggestion> suggest(List<Precedent> precedents) {
        return groupSimilar(precedents).stream()
                .map(InstructionSuggester::sinceLastChangeOfMind)
                .filter(alike -> alike.size() >= MIN_ALIKE)
                .map(alike -> new Suggestion(Lists.last(alike).orElseThrow(), line(alike)))
                .toList();
    }

    /** Each precedent joins the group whose oldest member is most like it. The groups are ordered oldest first. */
    private static List<List<Precedent>> groupSimilar(List<Precedent> precedents) {
        Map<Words, List<Precedent>> groups = new LinkedHashMap<>();
        for (Precedent precedent : precedents.stream()
                .sorted(Comparator.comparingLong(Precedent::id))
                .toList()) {
            Words words = Words.significantIn(precedent.comment());
            if (!words.words().isEmpty()) {
                Words closest = groups.keySet().stream()
                        .filter(group -> group.overlap(words) >= MIN_OVERLAP)
                        .max(Comparator.comparingDouble(words::overlap))
                        .orElse(words);
                groups.computeIfAbsent(closest, unused -> new ArrayList<>()).add(precedent);
            }
        }
        return List.copyOf(groups.values());
    }

    private static List<Precedent> sinceLastChangeOfMind(List<Precedent> similar) {
        List<Boolean> upheld =
                similar.stream().map(each -> each.kind().upholdsFinding()).toList();
        return similar.subList(upheld.lastIndexOf(!Lists.last(upheld).orElseThrow()) + 1, similar.size());
    }

    private static String line(List<Precedent> alike) {
        Precedent first = alike.get(0);
        // A revert's reason is often only a commit's subject, so any other is preferred.
        String reason = alike.stream()
                .filter(each -> !each.reason().isEmpty())
                .min(Comparator.comparing(each -> each.kind() == Precedent.Kind.REVERTED))
                .map(each -> TextFormat.asSentence(quote(each.reason())))
                .orElse("");
        return TemplateRenderer.render(
                        "instruction.md",
                        Map.of(
                                "place", commonPlace(alike),
                                "upheld", first.kind().upholdsFinding(),
                                "comment", quote(first.comment().split("```", 2)[0]),
                                "reason", reason))
                .strip();
    }

    /** Returns the file or the deepest folder that holds them all, or nothing if that is the whole repository. */
    private static String commonPlace(List<Precedent> alike) {
        String common = alike.stream()
                .map(Precedent::path)
                .reduce((one, other) -> one.equals(other) ? one : commonFolder(one, other))
                .orElseThrow();
        return quote(common).replace('`', '\'');
    }

    private static String commonFolder(String one, String other) {
        String folder = PrecedentSelector.folderOf(one);
        return other.startsWith(folder) ? folder : commonFolder(folder.substring(0, folder.length() - 1), other);
    }

    private static String quote(String text) {
        return TextFormat.truncate(TextFormat.escapeInvisible(TextFormat.oneLine(text)), QUOTE_LENGTH);
    }
}
