package io.reviewloop.ui.dashboard;

import static java.util.Objects.requireNonNull;

import io.reviewloop.access.GitHubOAuthClient;
import io.reviewloop.github.Person;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TextFormat;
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

/** Configures the OAuth sign-in, which starts at /sign-in/github and returns to /sign-in/github/callback. */
@Component
record GitHubSignIn(GitHubOAuthClient app, SessionAuthenticator sessions) {
    private static final Logger log = LoggerFactory.getLogger(GitHubSignIn.class);
    private static final String REGISTRATION_ID = "github";
    private static final String START_PATH = "/sign-in/github";
    private static final String CALLBACK_PATH = START_PATH + "/callback";

    void configure(OAuth2LoginConfigurer<HttpSecurity> login) {
        var clients = new InMemoryClientRegistrationRepository(app.registration(REGISTRATION_ID, CALLBACK_PATH));
        login.clientRegistrationRepository(clients)
                .authorizedClientRepository(new NoOpAuthorizedClientRepository())
                .loginPage("/sign-in")
                .authorizationEndpoint(start -> start.authorizationRequestResolver(
                        new FixedClientRequestResolver(new DefaultOAuth2AuthorizationRequestResolver(clients))))
                .redirectionEndpoint(redirection -> redirection.baseUri(CALLBACK_PATH))
                .tokenEndpoint(exchange -> exchange.accessTokenResponseClient(app.tokenResponseClient()))
                .userInfoEndpoint(user -> user.userService(app::loadUser))
                .successHandler(this::onSuccess)
                .failureHandler((request, response, failure) ->
                        SignInController.redirectWithError(request, response, explain(failure)));
    }

    private void onSuccess(HttpServletRequest request, HttpServletResponse response, Authentication user)
            throws IOException {
        try {
            Person person = GitHubOAuthClient.toPerson((OAuth2User) requireNonNull(user.getPrincipal()));
            response.sendRedirect(sessions.signInAs(person, request, response));
        } catch (Problem problem) {
            SignInController.redirectWithError(request, response, String.valueOf(problem.getMessage()));
        }
    }

    /** Returns only fixed messages, because anybody can put an error text into the callback URL. */
    private static String explain(AuthenticationException failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        return switch (errorCode(cause)) {
            case "access_denied" -> "The sign-in was cancelled on GitHub.";
            case "authorization_request_not_found", "invalid_request", "bad_verification_code" ->
                "That sign-in has expired, or was begun in another tab or at another address. Sign in again.";
            case "incorrect_client_credentials" ->
                "GitHub rejected the service's own credentials. An operator has to correct reviewloop.sign-in.client-id and .client-secret.";
            case "redirect_uri_mismatch" ->
                "GitHub expects another callback address. An operator has to set the app's to reviewloop.public-url, followed by %s."
                        .formatted(CALLBACK_PATH);
            default -> {
                log.warn(
                        "A sign-in with GitHub failed: {}",
                        TextFormat.truncate(TextFormat.oneLine(cause.toString()), 300));
                yield "GitHub did not complete the sign-in. Try again. If it keeps failing, tell an operator: the service's log says why.";
            }
        };
    }

    private static String errorCode(Throwable cause) {
        if (cause instanceof OAuth2AuthorizationException fromGitHub) {
            return fromGitHub.getError().getErrorCode();
        }
        return cause instanceof OAuth2AuthenticationException fromSpring
                ? fromSpring.getError().getErrorCode()
                : "";
    }

    /** Spring's default resolver takes the client's name from the path, and answers an unknown name with a 500. */
    private record FixedClientRequestResolver(OAuth2AuthorizationRequestResolver standard)
            implements OAuth2AuthorizationRequestResolver {
        @Override
        public @Nullable OAuth2AuthorizationRequest resolve(HttpServletRequest request) {
            return request.getRequestURI().equals(START_PATH) ? resolve(request, REGISTRATION_ID) : null;
        }

        @Override
        public @Nullable OAuth2AuthorizationRequest resolve(HttpServletRequest request, String client) {
            return standard.resolve(request, client);
        }
    }

    private static final class NoOpAuthorizedClientRepository implements OAuth2AuthorizedClientRepository {
        @Override
        @SuppressWarnings("TypeParameterUnusedInFormals") // The interface dictates this signature.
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
