package io.reviewloop.workspace.discovery;

import io.reviewloop.platform.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.parser.Parser;

/** Reads the test commands that a repository documents for its contributors. */
final class ContributorGuideReader {
    record DocumentedCommand(String guide, ScriptStep step) {}

    /** Matches a program, words that ask for tests and options that select none. Other words may be placeholders. */
    private static final Pattern WHOLE_SUITE =
            Pattern.compile("[\\w./-]+( (run|exec|-m|clean|test|tests/?|test:unit|check|verify"
                    + "|build|spec|pytest|unittest|discover|rake|rspec|[\\w./-]*tests?\\.(sh|py)|\\./\\.\\.\\.|-[qvB]|-race"
                    + "|--(all|workspace|all-features|locked|batch-mode)))*");

    /** The guides, starting with the one most likely to be about contributing. */
    private static final List<String> PATHS = Lists.ofWords("""
            CONTRIBUTING.md .github/CONTRIBUTING.md docs/CONTRIBUTING.md AGENTS.md .github/copilot-instructions.md
            DEVELOPMENT.md README.md
            """);

    private ContributorGuideReader() {}

    /** Ignores case, because GitHub also shows a readme.md. */
    static boolean isGuide(String path) {
        return PATHS.stream().anyMatch(path::equalsIgnoreCase);
    }

    /** The standalone commands that run a whole test suite, in the order in which they appear. */
    static List<DocumentedCommand> commandsIn(RepositoryIndex repository) {
        List<String> guides = repository.pathsIn("").stream()
                .filter(ContributorGuideReader::isGuide)
                .toList();
        return PATHS.stream()
                .flatMap(guide -> guides.stream().filter(guide::equalsIgnoreCase))
                .flatMap(path -> codeIn(repository.text(path)).stream().flatMap(code -> commandsIn(code, path)))
                .distinct()
                .limit(300)
                .toList();
    }

    private static Stream<DocumentedCommand> commandsIn(String code, String path) {
        List<DocumentedCommand> documented = new ArrayList<>();
        String folder = "";
        for (ShellScriptParser.Statement statement : ShellScriptParser.parse(code.replaceAll("(?m)^[$>] ", ""))) {
            String command = statement.text().replaceFirst("\\s#.*", "").strip();
            if (command.startsWith("cd ")) {
                folder = RepositoryPaths.resolve(folder, command.substring(3));
            } else if (statement.calls().size() == 1
                    && command.length() < 200
                    && WHOLE_SUITE.matcher(command).matches()) {
                documented.add(new DocumentedCommand(path, new ScriptStep(command, folder)));
            }
        }
        return documented.stream();
    }

    private static List<String> codeIn(String markdown) {
        List<String> found = new ArrayList<>();
        Parser parser =
                Parser.builder().maxOpenBlockParsers(50).maxInlineNesting(50).build();
        parser.parse(markdown).accept(new AbstractVisitor() {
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
