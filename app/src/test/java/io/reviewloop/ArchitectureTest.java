package io.reviewloop;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.reviewloop.access.Requester;
import io.reviewloop.platform.database.SqlClient;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.net.http.HttpClient;
import java.time.Clock;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.util.ReflectionUtils;
import org.springframework.validation.annotation.Validated;

/** Enforces the package dependencies that docs/architecture.md shows. */
class ArchitectureTest {
    private static final String ROOT = "io.reviewloop";
    private static final JavaClasses SERVICE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/io/reviewloop/sandbox/"))
            .importPackages(ROOT);

    /** A package may use only those before it. */
    private static final List<String> PACKAGES = List.of(
            "platform",
            "review",
            "github",
            "workspace",
            "guard",
            "worker",
            "access",
            "loop",
            "notification",
            "enrolment",
            "ui",
            "startup");

    @Test
    void packagesUseOnlyThoseBeforeThem() {
        classes()
                .should()
                .resideInAnyPackage(
                        Stream.concat(Stream.of(ROOT), PACKAGES.stream().map(ArchitectureTest::below))
                                .toArray(String[]::new))
                .check(SERVICE);
        for (int i = 0; i < PACKAGES.size() - 1; i++) {
            noClasses()
                    .that()
                    .resideInAPackage(below(PACKAGES.get(i)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(PACKAGES.stream()
                            .skip(i + 1L)
                            .map(ArchitectureTest::below)
                            .toArray(String[]::new))
                    .check(SERVICE);
        }
    }

    private static String below(String name) {
        return ROOT + "." + name + "..";
    }

    /** The service creates no proxies, so these annotations would have no effect. */
    @Test
    void nothingReliesOnAProxy() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Transactional.class, Validated.class)
                .check(SERVICE);
    }

    @Test
    void entryPointsGoThroughServiceClasses() {
        noClasses()
                .that()
                .resideInAnyPackage(below("ui.rest"), below("ui.mcp"), below("ui.dashboard"), below("ui.cli"))
                .should()
                .dependOnClassesThat(JavaClass.Predicates.simpleNameEndingWith("Store")
                        .and(JavaClass.Predicates.resideInAPackage(ROOT + ".."))
                        .or(JavaClass.Predicates.resideInAnyPackage(
                                below("loop.store"),
                                below("loop.steps"),
                                below("loop.runtime"),
                                below("github.client"))))
                .check(SERVICE);
    }

    @Test
    void onlyStoresRunSql() {
        noClasses()
                .that()
                .resideOutsideOfPackage(below("platform"))
                .and()
                .haveNameNotMatching(".*Store(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(SqlClient.class)
                .check(SERVICE);
    }

    /** Covers every class that the rules can reach, in whichever package. */
    @Test
    void rulesArePure() {
        Set<JavaClass> reachable = new HashSet<>();
        SERVICE.stream()
                .filter(type ->
                        Set.of(ROOT + ".loop.rules", ROOT + ".loop.events").contains(type.getPackageName())
                                || Set.of("EnrolmentRules", "EnrolmentRateLimiter", "VerifyProfileNameResolver")
                                        .contains(type.getSimpleName()))
                .forEach(type -> collectOwnDependencies(type, reachable));
        DescribedPredicate<JavaClass> reachedByRules =
                DescribedPredicate.describe("the rules reach", reachable::contains);

        classes()
                .that(reachedByRules)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        ROOT + "..",
                        "org.jspecify..",
                        "com.fasterxml.jackson.annotation",
                        "java.lang..",
                        "java.util..",
                        "java.time..",
                        "java.net",
                        "java.nio.charset",
                        // For its pattern matchers.
                        "org.springframework.util")
                .check(SERVICE);
        noClasses()
                .that(reachedByRules)
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(UUID.class, "randomUUID")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Clock.class, System.class)
                .check(SERVICE);
    }

    private static void collectOwnDependencies(JavaClass type, Set<JavaClass> found) {
        // These two read the jar's profiles once, and are constants from then on.
        boolean constant = Set.of("Reviewers", "ReviewerFiles").contains(type.getSimpleName());
        if (type.getPackageName().startsWith(ROOT) && !constant && found.add(type)) {
            type.getDirectDependenciesFromSelf()
                    .forEach(dependency -> collectOwnDependencies(dependency.getTargetClass(), found));
        }
    }

    /** This ensures that no entry point can read or change anything without saying who is asking. */
    @Test
    void everyPublicServiceMethodTakesARequester() {
        assertThat(SERVICE.stream()
                        .filter(type -> type.isAnnotatedWith(Service.class))
                        // A webhook has no requester, and its response reveals no data.
                        .filter(type -> !type.getSimpleName().equals("WebhookHintService"))
                        .flatMap(type -> Stream.of(type.reflect().getDeclaredMethods()))
                        .filter(method -> Modifier.isPublic(method.getModifiers()) && !isGeneratedForRecord(method))
                        .filter(method -> !List.of(method.getParameterTypes()).contains(Requester.class))
                        .map(Method::getName))
                .containsExactlyInAnyOrder("registerAtStart", "publicKeys");
    }

    private static boolean isGeneratedForRecord(Method method) {
        Class<?> type = method.getDeclaringClass();
        return type.isRecord()
                && (ReflectionUtils.isObjectMethod(method)
                        || Stream.of(type.getRecordComponents())
                                .map(RecordComponent::getAccessor)
                                .anyMatch(method::equals));
    }

    /** An HTTP client that is created elsewhere would ignore the proxy variables. */
    @Test
    void httpClientsAreMadeInOnePlace() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + ".platform.http")
                .should()
                .callMethod(HttpClient.class, "newBuilder")
                .orShould()
                .callMethod(HttpClient.class, "newHttpClient")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(JdkClientHttpRequestFactory.class)
                .check(SERVICE);
    }

    /** LangChain4j puts Jackson 2 on the class path, so a wrong import would compile. */
    @Test
    void jsonIsReadWithJackson3() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.fasterxml.jackson.databind..")
                .check(SERVICE);
    }

    @Test
    void copilotIsBehindTheReviewerInterface() {
        noClasses()
                .that()
                .resideOutsideOfPackage(below("review.copilot"))
                .and()
                .doNotHaveSimpleName("Reviewers")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(below("review.copilot"))
                .check(SERVICE);
    }

    /** The library must not be loaded unless the model worker is used, so not even its settings may refer to it. */
    @Test
    void onlyTheModelWorkerUsesLangChain4j() {
        noClasses()
                .that()
                .resideOutsideOfPackage(below("worker.model"))
                .or()
                .haveNameMatching(".*\\.ModelSettings.*")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.langchain4j..")
                .check(SERVICE);
    }
}
