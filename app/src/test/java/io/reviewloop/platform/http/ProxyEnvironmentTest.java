package io.reviewloop.platform.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.platform.Problem;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxyEnvironmentTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            http://proxy.test:3128            | proxy.test | 3128 |
            HTTP://proxy.test/                | proxy.test | 80   |
            proxy_1:8080                      | proxy_1    | 8080 |
            http://[fd00::1]:8080             | fd00::1    | 8080 |
            http://ann:p%40ss+1@proxy.test:81 | proxy.test | 81   | ann:p@ss+1
            ann:p@/ss@proxy.test:81           | proxy.test | 81   | ann:p@/ss
            http://ann@proxy.test:81          | proxy.test | 81   | ann:
            """)
    void readsAnAddress(String value, String host, int port, String credentials) {
        assertThat(ProxyEnvironment.from(Map.of("HTTPS_PROXY", value)).serverFor(true, "github.test", 443))
                .contains(new ProxyEnvironment.Server(host, port, credentials))
                .get()
                .asString()
                .doesNotContain("ann");
    }

    @Test
    void eachSchemeHasItsVariableAndLowerCaseWins() {
        var proxies = ProxyEnvironment.from(
                Map.of("https_proxy", "a:1", "HTTPS_PROXY", "b:2", "http_proxy", " ", "HTTP_PROXY", "c:3"));

        assertThat(proxies.serverFor(true, "github.test", 443)).get().hasToString("a:1");
        assertThat(proxies.serverFor(false, "github.test", 80)).get().hasToString("c:3");
        assertThat(ProxyEnvironment.from(Map.of("HTTP_PROXY", "c:3")).serverFor(true, "github.test", 443))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                  | localhost       | true
            ''                  | 127.8.0.1       | true
            ''                  | [::1]           | true
            ''                  | 127.0.0.1.test  | false
            *                   | github.test     | true
            corp.test           | CORP.test.      | true
            corp.test           | git.corp.test   | true
            corp.test           | notcorp.test    | false
            .corp.test          | corp.test       | true
            *.corp.test         | a.b.corp.test   | true
            a.test, b.test c    | b.test          | true
            <local>,,           | github.test     | false
            https://corp.test/  | corp.test       | true
            corp.test:443       | corp.test       | true
            corp.test:8443      | corp.test       | false
            10.1.2.3            | 10.1.2.3        | true
            10.1.*              | 10.1.2.3        | true
            172.16.0.0/12       | 172.31.0.1      | true
            172.16.0.0/12       | 172.32.0.1      | false
            0.0.0.0/0           | github.test     | false
            fd00::/8            | [fd12::1]       | true
            [fd00::1]:443       | fd00:0::1       | true
            fd00::1             | [fd00::2]       | false
            """)
    void someHostsAreReachedDirectly(String noProxy, String host, boolean direct) {
        var proxies = ProxyEnvironment.from(Map.of("HTTPS_PROXY", "proxy.test:3128", "no_proxy", noProxy));

        assertThat(proxies.serverFor(true, host, 443).isEmpty()).isEqualTo(direct);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https_proxy | http://ann:hunter2@              | is not a proxy's address
            https_proxy | http://ann:hunter2               | is not a proxy's address
            HTTP_PROXY  | socks5://ann:hunter2@proxy:1080  | does not start with http://
            HTTP_PROXY  | http://ann:hunter2@proxy:70000   | has a port
            HTTP_PROXY  | http://ann:hunter2%@proxy:1      | has a %
            NO_PROXY    | a.test,10.0.0.0/33               | has the entry "10.0.0.0/33"
            """)
    void aMalformedVariableIsNamedWithoutItsPassword(String name, String value, String fault) {
        assertThatThrownBy(() -> ProxyEnvironment.from(Map.of("HTTPS_PROXY", "proxy:1", name, value)))
                .isInstanceOf(Problem.class)
                .hasMessageStartingWith(name + " " + fault)
                .hasMessageNotContaining("hunter2");
    }
}
