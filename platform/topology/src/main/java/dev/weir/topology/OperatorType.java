package dev.weir.topology;

import java.util.ServiceLoader;

/** Makes operators. It is found by {@link ServiceLoader}, or given to {@link Platform.Builder#provide}. */
public interface OperatorType extends NodeType {
    /**
     * Makes the operator of one node: at deployment, and again at each restart.
     *
     * @throws TopologyException from {@link Parameters#mistake}, which refuses the deployment
     */
    Operator create(String node, Parameters parameters);
}
