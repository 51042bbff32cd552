// Instantiates parts of Eigen, as an input of template-heavy numeric C++.
#include <Eigen/Dense>
#include <Eigen/Sparse>

using Eigen::MatrixXd;
using Eigen::VectorXd;

VectorXd solve(const MatrixXd &matrix, const VectorXd &right) {
  return matrix.partialPivLu().solve(right);
}

VectorXd fit(const MatrixXd &samples, const VectorXd &observed) {
  return (samples.transpose() * samples).ldlt().solve(samples.transpose() * observed);
}

MatrixXd covariance(const MatrixXd &samples) {
  MatrixXd centred = samples.rowwise() - samples.colwise().mean();
  return centred.transpose() * centred / static_cast<double>(samples.rows() - 1);
}

VectorXd relax(const Eigen::SparseMatrix<double> &matrix, const VectorXd &right) {
  return Eigen::ConjugateGradient<Eigen::SparseMatrix<double>>(matrix).solve(right);
}
