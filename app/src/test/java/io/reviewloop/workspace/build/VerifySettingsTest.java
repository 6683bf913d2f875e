package io.reviewloop.workspace.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.http.AllowedHost;
import io.reviewloop.startup.SettingsTest;
import io.reviewloop.workspace.confinement.BuildPolicy;
import io.reviewloop.workspace.confinement.BuildPolicy.Mode;
import io.reviewloop.workspace.confinement.ResourceLimits;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerifySettingsTest {
    @Test
    void aRepositoryThatTookOverAListedNameGetsOnlyTheRestrictionsUntilItsIdIsListed() throws IOException {
        VerifySettings settings = SettingsTest.read(
                        "reviewloop.verify.profiles.pay.repositories=harbour/pay,harbour/pay@R_2",
                        "reviewloop.verify.profiles.pay.network=false",
                        "reviewloop.verify.profiles.pay.env=SECRET",
                        "reviewloop.verify.profiles.pay.files=/etc/pay",
                        "reviewloop.verify.profiles.tools.repositories=harbour/tools",
                        "reviewloop.verify.profiles.tools.mode=host")
                .verify();

        BuildPolicy successor = settings.policyFor("harbour/pay@R_3");
        assertThat(successor.network()).isFalse();
        assertThat(successor.env()).isEmpty();
        assertThat(successor.files()).isEmpty();
        assertThat(settings.policyFor("harbour/tools@R_4").mode()).isEqualTo(Mode.CONFINED);
        assertThat(settings.policyFor("harbour/pay@r_2")).isEqualTo(settings.policyFor("harbour/pay"));
    }

    @Test
    void theClosestProfileChangesOnlyWhatItSets() throws IOException {
        VerifySettings settings = SettingsTest.read(
                        "reviewloop.verify.env=A=1",
                        "reviewloop.verify.hosts=Nexus.corp",
                        "reviewloop.verify.profiles.ferry.hosts=[fd00::1]:5432",
                        "REVIEWLOOP_VERIFY_PROFILES_FERRY_LIMITS_MEMORY=2GB",
                        "reviewloop.verify.image=builder:1",
                        "reviewloop.verify.profiles.all.repositories=harbour/*",
                        "reviewloop.verify.profiles.all.mode=ci",
                        "REVIEWLOOP_VERIFY_PROFILES_FERRY_REPOSITORIES=Harbour/ferry.js",
                        "REVIEWLOOP_VERIFY_PROFILES_FERRY_NETWORK=false",
                        "REVIEWLOOP_VERIFY_PROFILES_FERRY_ENV_0=B",
                        "reviewloop.verify.profiles.ferry.timeout=1h")
                .verify();

        assertThat(settings.policyFor("harbour/Ferry.js"))
                .isEqualTo(new BuildPolicy(
                        Mode.CONFINED,
                        Duration.ofHours(1),
                        false,
                        List.of(new AllowedHost("nexus.corp", null), new AllowedHost("[fd00::1]", 5432)),
                        new ResourceLimits(2L << 30, 8192, 30L << 30),
                        List.of("A=1", "B"),
                        List.of(),
                        List.of(),
                        "builder:1"));
        assertThat(settings.policyFor("harbour/tug").mode()).isEqualTo(Mode.CI);
        assertThat(settings.policyFor("other/tug"))
                .isEqualTo(new BuildPolicy(
                        Mode.CONFINED,
                        Duration.ofMinutes(30),
                        true,
                        List.of(new AllowedHost("nexus.corp", null)),
                        new ResourceLimits(16L << 30, 8192, 30L << 30),
                        List.of("A=1"),
                        List.of(),
                        List.of(),
                        "builder:1"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            network=maybe                                             | It must be true or false
            network=                                                  | reviewloop.verify.network
            mode=host network=false                                   | the mode host cannot enforce
            network=false profiles.a.repositories=a/b profiles.a.mode=host | profiles.a.network is false
            fork-env=GITHUB_TOKEN                                     | would pass on GITHUB_TOKEN
            files=.npmrc                                              | Start each path with / or ~/
            image=--privileged                                        | is not the name of an image
            hosts=https://nexus.corp/                                 | neither a host nor host:port
            profiles.a.repositories=a/b profiles.a.hosts=a:70000      | profiles.a.hosts has an entry
            limits.memory=8                                           | limits.memory is under 1MB
            limits.disk=much                                          | a size with a unit
            limits.disk=                                              | a size with a unit
            cache-size=0                                              | cache-size is under 1MB
            profiles.a.repositories=a/b profiles.a.limits.processes=0 | profiles.a.limits.processes is 0
            profiles.a.mode=ci                                        | profiles.a.repositories is not set
            profiles.a.repositories=ferry                             | Write owner/name or owner/*
            profiles.a.repositories=a/b profiles.b.repositories=A/b   | Keep it in one
            profiles.a.repositories=a/b profiles.a.timeout=20         | It must be a number with a unit
            profiles.a.repositories=a/b profiles.a.network=           | It must be true or false
            profiles.a.mod=ci                                         | Did you mean reviewloop.verify.profiles.a.mode?
            profiles[0].mode=ci                                       | Each profile needs a name
            """)
    void aBadSettingIsNamed(String settings, String message) {
        String[] given = Stream.of(settings.split(" ", -1))
                .map(setting -> "reviewloop.verify." + setting)
                .toArray(String[]::new);

        assertThatThrownBy(() -> SettingsTest.read(given))
                .isInstanceOf(Problem.class)
                .hasMessageContaining(message);
    }
}
