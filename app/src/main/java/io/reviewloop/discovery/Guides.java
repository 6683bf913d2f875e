package io.reviewloop.discovery;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.parser.Parser;

/** Reads the commands that a repository shows its contributors. */
final class Guides {
    record Shown(String guide, Step step) {}

    /** A program, words that ask for tests, and options that select none. Anything else may be a placeholder. */
    private static final Pattern WHOLE_SUITE =
            Pattern.compile("[\\w./-]+( (run|exec|-m|clean|test|tests/?|test:unit|check|verify"
                    + "|build|spec|pytest|unittest|discover|rake|rspec|[\\w./-]*tests?\\.(sh|py)|\\./\\.\\.\\.|-[qvB]|-race"
                    + "|--(all|workspace|all-features|locked|batch-mode)))*");

    /** The one most likely to be about contributing comes first. */
    private static final List<String> PATHS = List.of(
            "CONTRIBUTING.md",
            ".github/CONTRIBUTING.md",
            "docs/CONTRIBUTING.md",
            "AGENTS.md",
            ".github/copilot-instructions.md",
            "DEVELOPMENT.md",
            "README.md");

    private Guides() {}

    /** GitHub shows a readme.md too. */
    static boolean isGuide(String path) {
        return PATHS.stream().anyMatch(path::equalsIgnoreCase);
    }

    /** The commands that stand by themselves and name no single test, in the order in which they stand. */
    static List<Shown> commandsIn(Repository repository) {
        List<String> guides =
                repository.pathsIn("").stream().filter(Guides::isGuide).toList();
        return PATHS.stream()
                .flatMap(guide -> guides.stream().filter(guide::equalsIgnoreCase))
                .flatMap(
                        path -> codeIn(repository.text(path)).stream().flatMap(code -> commandsIn(code, path).stream()))
                .distinct()
                .limit(300)
                .toList();
    }

    private static List<Shown> commandsIn(String code, String path) {
        List<Shown> shown = new ArrayList<>();
        String folder = "";
        for (Shell.Statement statement : Shell.parse(code.replaceAll("(?m)^[$>] ", ""))) {
            String command = statement.text().replaceFirst("\\s#.*", "").strip();
            if (command.startsWith("cd ")) {
                folder = Folders.resolve(folder, command.substring(3));
            } else if (statement.calls().size() == 1
                    && command.length() < 200
                    && WHOLE_SUITE.matcher(command).matches()) {
                shown.add(new Shown(path, new Step(command, folder)));
            }
        }
        return shown;
    }

    private static List<String> codeIn(String markdown) {
        List<String> found = new ArrayList<>();
        Parser.builder()
                .maxOpenBlockParsers(50)
                .maxInlineNesting(50)
                .build()
                .parse(markdown)
                .accept(new AbstractVisitor() {
                    @Override
                    public void visit(FencedCodeBlock block) {
                        found.add(block.getLiteral());
                    }

                    @Override
                    public void visit(IndentedCodeBlock block) {
                        found.add(block.getLiteral());
                    }

                    /** A single word, such as pytest, is more often a name than an instruction. */
                    @Override
                    public void visit(Code span) {
                        if (span.getLiteral().contains(" ")) {
                            found.add(span.getLiteral());
                        }
                    }
                });
        return found;
    }
}
