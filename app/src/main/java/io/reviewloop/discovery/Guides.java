package io.reviewloop.discovery;

import io.reviewloop.model.BaseFiles;
import io.reviewloop.model.ShellCommand;
import java.util.ArrayList;
import java.util.List;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.parser.Parser;

/** Reads the commands that a repository shows its contributors. */
final class Guides {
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

    /** From code blocks and code spans, in the order in which they stand. */
    static List<ShellCommand> commandsIn(BaseFiles files) {
        return PATHS.stream()
                .flatMap(guide -> files.contents().keySet().stream()
                        .filter(guide::equalsIgnoreCase)
                        .sorted())
                .flatMap(path -> codeIn(files.text(path)).stream()
                        .flatMap(code -> Scripts.commandsIn(code).stream())
                        .map(command -> new ShellCommand(command, path)))
                .toList();
    }

    private static List<String> codeIn(String markdown) {
        List<String> found = new ArrayList<>();
        Parser.builder().build().parse(markdown).accept(new AbstractVisitor() {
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
