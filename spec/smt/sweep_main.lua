-- The program behind `make smt-sweep`. It runs from the root of the checkout.
os.exit(require("spec.smt.sweep").main(arg) and true)
