"""Adam as one fused op for each weight. Keras 3 has no such optimiser, and this serves both stacks."""

from nncorr.layers.backend import tf

BETAS, EPSILON = (0.9, 0.999), 1e-7


class Adam(tf.Module):
    """What `keras.optimizers.Adam` computes with its default settings."""

    def __init__(self, weights: list[tf.Variable]) -> None:
        super().__init__()
        self.weights = weights
        self.steps = tf.Variable(0.0)
        self.means, self.squares = ([tf.Variable(tf.zeros_like(w)) for w in weights] for _ in range(2))

    def apply(self, gradients: list[tf.Tensor], learning_rate: tf.Tensor) -> None:
        """Take one step."""
        steps = self.steps.assign_add(1.0)
        powers = [beta**steps for beta in BETAS]
        for weight, mean, square, gradient in zip(
            self.weights, self.means, self.squares, gradients, strict=True
        ):
            tf.raw_ops.ResourceApplyAdam(
                var=weight.handle,
                m=mean.handle,
                v=square.handle,
                beta1_power=powers[0],
                beta2_power=powers[1],
                lr=learning_rate,
                beta1=BETAS[0],
                beta2=BETAS[1],
                epsilon=EPSILON,
                grad=gradient,
            )

    def reset(self) -> None:
        """Forget every step."""
        for variable in (self.steps, *self.means, *self.squares):
            variable.assign(tf.zeros_like(variable))
