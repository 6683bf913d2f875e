package io.reviewloop.ui.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.testing.TestTerminal;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests how the command line helps someone who is typing: suggestions, completion and errors about files. */
class CommandLineHelpTest {
    @TempDir
    Path folder;

    private TestTerminal.Run run(String line) {
        return new TestTerminal(folder, folder.resolve("data")).run((Object[]) line.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            lst                            | has no command "lst". Did you mean `list`?
            stauts 7                       | Did you mean `status`?
            ls                             | Did you mean `list` or `logs`?
            prec list                      | Did you mean `precedent`?
            grant g-1                      | Did you mean `guard grant`?
            help                           | Did you mean `--help`?
            xyz                            | has no command "xyz".
            plugin instal                  | `reviewloop plugin` has no command "instal". Did you mean `install`?
            plugin install --no-gaurd      | Did you mean `--no-guard`?
            list --repo=s3cret             | has no option --repo. Did you mean `--repository`?
            decide --jsno                  | Did you mean `--json`?
            init --wroker=s3cret           | Did you mean `--worker`?
            completion fish                | 'fish' is not one of bash, zsh.
            recap 7 --rounds 3             | together, or neither.
            recap --verdict revert-and-ship | together, or neither.
            """)
    void aWrongArgumentGetsOnlyASuggestionThatFits(String line, String ending) {
        String error = run(line).exits(2).err();

        assertThat(error.lines().findFirst().orElseThrow()).endsWith(ending);
        assertThat(error).doesNotContain("s3cret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            audit verify missing.jsonl | (no such file or folder)
            eval .                     | (is a directory)
            list --data-dir .          | address cannot be read (it is not text in UTF-8)
            """)
    void aFileErrorNamesItsCause(String line, String cause) throws Exception {
        Files.write(folder.resolve("address"), new byte[] {(byte) 0xff});

        assertThat(run(line).exits(1).err()).contains(cause).doesNotContain("Exception");
    }

    @Test
    void bashCompletesCommandsOptionsAndValues() throws Exception {
        Files.writeString(
                folder.resolve("completion"), run("completion bash").exits(0).out());
        Process bash =
                new ProcessBuilder("bash", "-c", """
                source ./completion
                press_tab() {
                  COMP_WORDS=(reviewloop "$@") COMP_CWORD=$# COMP_LINE="reviewloop $*"
                  _complete_reviewloop 2>&1
                  echo "${COMPREPLY[*]}"
                }
                press_tab rev
                press_tab guard gr
                press_tab recap --verd
                press_tab add --mode d
                """).directory(folder.toFile()).start();

        assertThat(bash.inputReader().lines()).containsExactly("revert", "grant", "--verdict", "dry-run");
    }
}
