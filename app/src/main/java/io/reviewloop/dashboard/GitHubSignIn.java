package io.reviewloop.dashboard;

import static java.util.Objects.requireNonNull;

import io.reviewloop.access.OAuthApp;
import io.reviewloop.model.Person;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.oauth2.client.OAuth2LoginConfigurer;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.oauth2.client.OAuth2AuthorizedClient;
import org.springframework.security.oauth2.client.registration.InMemoryClientRegistrationRepository;
import org.springframework.security.oauth2.client.web.DefaultOAuth2AuthorizationRequestResolver;
import org.springframework.security.oauth2.client.web.OAuth2AuthorizationRequestResolver;
import org.springframework.security.oauth2.client.web.OAuth2AuthorizedClientRepository;
import org.springframework.security.oauth2.core.OAuth2AuthenticationException;
import org.springframework.security.oauth2.core.OAuth2AuthorizationException;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationRequest;
import org.springframework.security.oauth2.core.user.OAuth2User;
import org.springframework.stereotype.Component;

/** The way to GitHub at /sign-in/github, and back at /sign-in/github/callback. */
@Component
record GitHubSignIn(OAuthApp app, Sessions sessions) {
    private static final Logger log = LoggerFactory.getLogger(GitHubSignIn.class);
    private static final String CLIENT = "github";
    private static final String START = "/sign-in/github";
    private static final String CALLBACK = START + "/callback";

    void configure(OAuth2LoginConfigurer<HttpSecurity> login) {
        var clients = new InMemoryClientRegistrationRepository(app.registration(CLIENT, CALLBACK));
        login.clientRegistrationRepository(clients)
                .authorizedClientRepository(new KeepsNoToken())
                .loginPage("/sign-in")
                .authorizationEndpoint(start -> start.authorizationRequestResolver(
                        new Start(new DefaultOAuth2AuthorizationRequestResolver(clients))))
                .redirectionEndpoint(back -> back.baseUri(CALLBACK))
                .tokenEndpoint(exchange -> exchange.accessTokenResponseClient(app.codeExchange()))
                .userInfoEndpoint(user -> user.userService(app::userOf))
                .successHandler(this::vouchedFor)
                .failureHandler((request, response, failure) -> SignInPage.refuse(request, response, explain(failure)));
    }

    private void vouchedFor(HttpServletRequest request, HttpServletResponse response, Authentication user)
            throws IOException {
        try {
            Person person = OAuthApp.personOf((OAuth2User) requireNonNull(user.getPrincipal()));
            response.sendRedirect(sessions.beginAs(person, request, response));
        } catch (Problem problem) {
            SignInPage.refuse(request, response, String.valueOf(problem.getMessage()));
        }
    }

    /** In our own words only: anybody can put an error into the callback's address. */
    private static String explain(AuthenticationException failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        return switch (codeOf(cause)) {
            case "access_denied" -> "The sign-in was cancelled on GitHub.";
            case "authorization_request_not_found", "invalid_request", "bad_verification_code" ->
                "That sign-in has expired, or was begun in another tab or at another address. Sign in again.";
            case "incorrect_client_credentials" ->
                "GitHub rejected the service's own credentials. An operator has to correct reviewloop.sign-in.client-id and .client-secret.";
            case "redirect_uri_mismatch" ->
                "GitHub expects another callback address. An operator has to set the app's to reviewloop.public-url, followed by %s."
                        .formatted(CALLBACK);
            default -> {
                log.warn("A sign-in with GitHub failed: {}", Prose.clip(Prose.oneLine(cause.toString()), 300));
                yield "GitHub did not complete the sign-in. Try again. If it lasts, tell an operator: the service's log says why.";
            }
        };
    }

    private static String codeOf(Throwable cause) {
        if (cause instanceof OAuth2AuthorizationException fromGitHub) {
            return fromGitHub.getError().getErrorCode();
        }
        return cause instanceof OAuth2AuthenticationException fromSpring
                ? fromSpring.getError().getErrorCode()
                : "";
    }

    /** Spring's own takes the client's name from the path, and answers one that it does not know with a 500. */
    private record Start(OAuth2AuthorizationRequestResolver standard) implements OAuth2AuthorizationRequestResolver {
        @Override
        public @Nullable OAuth2AuthorizationRequest resolve(HttpServletRequest request) {
            return request.getRequestURI().equals(START) ? resolve(request, CLIENT) : null;
        }

        @Override
        public @Nullable OAuth2AuthorizationRequest resolve(HttpServletRequest request, String client) {
            return standard.resolve(request, client);
        }
    }

    private static final class KeepsNoToken implements OAuth2AuthorizedClientRepository {
        @Override
        @SuppressWarnings("TypeParameterUnusedInFormals") // The interface's own signature.
        public <T extends OAuth2AuthorizedClient> @Nullable T loadAuthorizedClient(
                String id, Authentication user, HttpServletRequest request) {
            return null;
        }

        @Override
        public void saveAuthorizedClient(
                OAuth2AuthorizedClient client,
                Authentication user,
                HttpServletRequest request,
                HttpServletResponse response) {}

        @Override
        public void removeAuthorizedClient(
                String id, Authentication user, HttpServletRequest request, HttpServletResponse response) {}
    }
}
