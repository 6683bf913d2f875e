package io.reviewloop.workspace.confinement;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfinementAdviceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            dial tcp 127.0.0.1:5432: connect: connection refused                 | true  | false
            Error: connect ECONNREFUSED 127.0.0.1:6379                           | true  | false
            OSError: [Errno 101] Network is unreachable                          | true  | false
            java.net.UnknownHostException: db.example                            | true  | false
            socket.gaierror: [Errno -3] Temporary failure in name resolution     | true  | false
            Error: getaddrinfo EAI_AGAIN db.example                              | true  | false
            sh: 1: Cannot fork                                                   | false | true
            bash: fork: retry: Resource temporarily unavailable                  | false | true
            Error: spawn /usr/bin/node EAGAIN                                    | false | true
            java.lang.OutOfMemoryError: unable to create native thread           | false | true
            java.io.FileNotFoundException: a.txt                                 | false | false
            ModuleNotFoundError: No module named 'ferry'                         | false | false
            read: Resource temporarily unavailable                               | false | false
            """)
    void adviceIsGivenOnlyForTheErrorsThatItExplains(String output, boolean connection, boolean process) {
        assertThat(ConfinementAdvice.onConnectionError(output, true).isPresent())
                .isEqualTo(connection);
        assertThat(ConfinementAdvice.onProcessError(output, 10).isPresent()).isEqualTo(process);
    }
}
