package steady.ecs.provider.handler;

import com.amazonaws.services.lambda.runtime.Context;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import lombok.RequiredArgsConstructor;
import lombok.SneakyThrows;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.json.JSONArray;
import org.json.JSONObject;
import org.json.JSONTokener;
import software.amazon.cloudformation.Action;
import software.amazon.cloudformation.LambdaWrapper;
import software.amazon.cloudformation.injection.SessionCredentialsProvider;
import software.amazon.cloudformation.loggers.LambdaLogPublisher;
import software.amazon.cloudformation.loggers.LogPublisher;
import software.amazon.cloudformation.metrics.MetricsPublisherImpl;
import software.amazon.cloudformation.proxy.AmazonWebServicesClientProxy;
import software.amazon.cloudformation.proxy.Credentials;
import software.amazon.cloudformation.proxy.HandlerErrorCode;
import software.amazon.cloudformation.proxy.HandlerRequest;
import software.amazon.cloudformation.proxy.OperationStatus;
import software.amazon.cloudformation.proxy.ProgressEvent;
import software.amazon.cloudformation.proxy.ResourceHandlerRequest;
import steady.ecs.core.aws.AwsCalls;
import steady.ecs.core.aws.AwsError;
import steady.ecs.core.aws.Clients;
import steady.ecs.core.model.Text;
import steady.ecs.provider.HandlerFailure;
import steady.ecs.provider.coldstart.InitPhase;
import steady.ecs.provider.coldstart.LazyValidator;
import steady.ecs.provider.coldstart.RequestSerializer;
import steady.ecs.provider.properties.Json;

/**
 * The Lambda entry point of a resource type: turns the RPDK's request into an {@link Invocation}, and a handler's
 * answer into a progress event.
 *
 * <p>The callback context is bound as plain JSON, which cannot fail. The RPDK answers a binding error itself, without
 * the resource's identifier.
 *
 * @param <M> the generated resource model
 * @param <C> the generated type configuration
 */
public abstract class ResourceEntryPoint<M, C> extends LambdaWrapper<M, Object, C> {
    private static final String NO_CREDENTIALS = "CloudFormation gave the handler no credentials. Either the type was"
            + " registered without an execution role, or it is shared from another account and this stack has no"
            + " service role. Register the type with a role, or give the stack one.";

    /** Only dummy credentials are shorter, and redacting those would damage ordinary words in messages. */
    private static final int SHORTEST_SECRET = 8;

    private final Class<M> modelType;
    private final String schemaFile;
    private final Clients clients = new Clients(HTTP_CLIENT);
    private final RequestLog log = new RequestLog();
    private final InitPhase initPhase;
    private JSONObject schema;

    /** When CloudFormation began to wait for the current invocation. Lambda gives an instance one at a time. */
    private long waitingSinceNanos;

    /** Whether a handler has answered the current invocation. */
    private boolean answered;

    /** Carries the whole request past the RPDK, whose own form of it drops the stack tags and the credentials. */
    @RequiredArgsConstructor
    private static final class WholeRequest<M> extends ResourceHandlerRequest<M> {
        private final HandlerRequest<M, Object, ?> whole;
    }

    /** Runs the read handler to warm up, before the subclass's constructor. So a subclass may have no instance fields. */
    protected ResourceEntryPoint(Class<M> modelType, String typeName, SampleRead sample) {
        // The nulls are the two logs and the metrics publisher, which are set later.
        super(
                new SessionCredentialsProvider(),
                null,
                null,
                null,
                new LazyValidator(),
                new RequestSerializer(),
                HTTP_CLIENT);
        this.modelType = modelType;
        this.schemaFile = typeName.toLowerCase(Locale.ROOT).replace("::", "-") + ".json";
        // The RPDK's own publisher reports a failed metric to CloudWatch Logs, and a failed log line as a metric. While
        // both are down, that recursion never ends. This publisher reports to Lambda's log alone.
        this.providerMetricsPublisher =
                new MetricsPublisherImpl(providerCloudWatchProvider, platformLoggerProxy, typeName);
        this.initPhase = InitPhase.warmUp(check -> warmUp(sample, check, OutputStream.nullOutputStream()));
    }

    protected abstract Reply handle(Action action, Invocation invocation);

    /** The RPDK's own method adds Lambda's log to a list on every invocation, and so repeats lines more and more. */
    @Override
    public final void handleRequest(InputStream input, OutputStream output, Context lambda) throws IOException {
        if (platformLogPublisher == null) {
            logTo(new LambdaLogPublisher(lambda.getLogger()));
            log.noteMemoryLimit(lambda);
        }
        try (output) {
            processRequest(input, output);
        }
    }

    @Override
    public final void processRequest(InputStream input, OutputStream output) throws IOException {
        waitingSinceNanos = System.nanoTime() - initPhase.takeTimeWaited().toNanos();
        answered = false;
        super.processRequest(input, output);
    }

    @Override
    public final ProgressEvent<M, Object> invokeHandler(
            AmazonWebServicesClientProxy proxy,
            ResourceHandlerRequest<M> request,
            Action action,
            Object context,
            C typeConfiguration) {
        HandlerRequest<M, Object, ?> whole = ((WholeRequest<M>) request).whole;
        if (proxy == null) {
            return ProgressEvent.failed(null, null, HandlerErrorCode.InvalidCredentials, NO_CREDENTIALS);
        }
        Invocation invocation = new Invocation(whole, callsFor(whole, proxy));
        log.begin(whole, invocation);
        ProgressEvent<M, Object> event = answer(action, invocation);
        answered = true;
        return event;
    }

    final void logTo(LogPublisher publisher) {
        platformLogPublisher = publisher;
        platformLoggerProxy.addLogPublisher(publisher);
    }

    /** Takes the sample through the same code as a request, but for the RPDK's logs and metrics. */
    @SneakyThrows(IOException.class)
    final void warmUp(SampleRead sample, Runnable check, OutputStream reply) {
        HandlerRequest<M, Object, C> request = serializer.deserialize(sample.request(), typeReference);
        check.run();
        Invocation invocation = new Invocation(request, sample.calls(request, check));
        ProgressEvent<M, Object> event = eventFor(handle(Action.READ, invocation), invocation);
        check.run();
        super.writeResponse(reply, event);
    }

    private AwsCalls callsFor(HandlerRequest<M, Object, ?> request, AmazonWebServicesClientProxy proxy) {
        AwsCalls aws = new AwsCalls(
                proxy::injectCredentialsAndInvokeV2,
                clients,
                request.getRegion(),
                secretsOf(request),
                TimeBudget.of(request.getAction(), Duration.ofNanos(System.nanoTime() - waitingSinceNanos)),
                loggerProxy::log);
        if (!TimeBudget.hasCallbacks(request.getAction())) {
            aws.allowSleep();
        }
        return aws;
    }

    private ProgressEvent<M, Object> answer(Action action, Invocation invocation) {
        try {
            return eventFor(handle(action, invocation), invocation);
        } catch (HandlerFailure failure) {
            return failed(invocation, failure.code(), failure.getMessage());
        } catch (AwsError error) {
            ErrorTable.Rule rule = ErrorTable.ruleFor(error);
            return failed(invocation, rule.code(), error.getMessage() + " " + rule.advice());
        } catch (RuntimeException bug) {
            invocation.aws().log(ExceptionUtils.getStackTrace(bug));
            return failed(invocation, HandlerErrorCode.InternalFailure, "Steady met an unexpected error: " + bug);
        }
    }

    private ProgressEvent<M, Object> eventFor(Reply reply, Invocation invocation) {
        ProgressEvent<M, Object> event = new ProgressEvent<>();
        event.setStatus(OperationStatus.SUCCESS);
        if (reply instanceof Reply.Success success) {
            event.setResourceModel(modelOf(success.model()));
        } else if (reply instanceof Reply.Listing listing) {
            event.setResourceModels(listing.models().stream().map(this::modelOf).toList());
            event.setNextToken(listing.nextToken());
        } else if (reply instanceof Reply.InProgress progress) {
            event.setStatus(OperationStatus.IN_PROGRESS);
            event.setResourceModel(modelOf(invocation.model()));
            event.setCallbackContext(progress.context());
            event.setCallbackDelaySeconds(progress.delaySeconds());
            event.setMessage(Text.clip(progress.message(), Text.MESSAGE_LIMIT));
        }
        return event;
    }

    private ProgressEvent<M, Object> failed(Invocation invocation, HandlerErrorCode code, String message) {
        invocation.aws().log(code + ": " + message);
        boolean ours = invocation.isOwned() && code != HandlerErrorCode.AlreadyExists;
        return ProgressEvent.failed(
                ours ? modelOf(invocation.model()) : null, null, code, Text.clip(message, Text.MESSAGE_LIMIT));
    }

    private M modelOf(ObjectNode properties) {
        return Json.bind(properties, modelType);
    }

    private static List<String> secretsOf(HandlerRequest<?, ?, ?> request) {
        Credentials caller = request.getRequestData().getCallerCredentials();
        return Stream.of(caller.getSessionToken(), caller.getSecretAccessKey(), caller.getAccessKeyId())
                .filter(secret -> secret != null && secret.length() >= SHORTEST_SECRET)
                .toList();
    }

    @Override
    protected final ResourceHandlerRequest<M> transform(HandlerRequest<M, Object, C> request) {
        return new WholeRequest<>(request);
    }

    /**
     * The RPDK's reply to an error outside the handler repeats the request's properties. After a create, that could get
     * a stranger's resource of the template's name deleted. So a model stays only if it has a read-only property, which
     * only a handler can have set.
     */
    @Override
    protected final void writeResponse(OutputStream output, ProgressEvent<M, Object> event) throws IOException {
        if (!answered && event.getResourceModel() != null) {
            ObjectNode properties = Json.treeOf(event.getResourceModel());
            if (topLevel("readOnlyProperties").stream().noneMatch(properties::has)) {
                event.setResourceModel(null);
            }
        }
        super.writeResponse(output, event);
    }

    /** Drops the write-only properties, all of them top-level, without loading the schema validator as the RPDK does. */
    @Override
    protected final M sanitizeModel(M model) {
        return modelOf(Json.treeOf(model).remove(topLevel("writeOnlyProperties")));
    }

    /** The names in one of the schema's lists of properties. */
    private List<String> topLevel(String list) {
        return provideResourceSchemaJSONObject().optJSONArray(list, new JSONArray()).toList().stream()
                .map(pointer -> pointer.toString().substring("/properties/".length()))
                .toList();
    }

    @Override
    @SneakyThrows(IOException.class)
    protected final JSONObject provideResourceSchemaJSONObject() {
        if (schema == null) {
            try (InputStream text = modelType.getResourceAsStream("/" + schemaFile)) {
                schema = new JSONObject(new JSONTokener(text));
            }
        }
        return schema;
    }

    /** The handlers merge tags themselves, since they must tell the resource's from the stack's. */
    @Override
    protected final Map<String, String> provideResourceDefinedTags(M model) {
        return Map.of();
    }

    /** The RPDK empties java.io.tmpdir here, which outside Lambda is the machine's. The handlers write no files. */
    @Override
    protected final void scrubFiles() {}
}
