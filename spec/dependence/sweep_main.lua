-- The program behind `make dependence-sweep`. It runs from the root of the checkout.
os.exit(require("spec.dependence.sweep").main(arg) and true)
